"""How a comparison reads."""
