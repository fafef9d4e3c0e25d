"""One model answers a question about a finished run."""
