"""Every run and every attempt, in SQLite."""
