"""What the command line, the window and Python all ask for. Any thread may call it."""
