"""The user's files, apart from the store."""
