"""How each kind of comparison reads."""
