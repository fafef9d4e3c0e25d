"""A contract laid out as a prose grammar for local seats and as a JSON schema for remote ones."""
