"""The window. Models, files and the store are only ever touched from a Task."""
