"""What a run means: protocols, contracts, checks and the store."""
