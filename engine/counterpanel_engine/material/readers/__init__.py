"""Gets the text out of each format. A library is imported only when a file needs it."""
