"""How each shipped file is built, and the papers' experiments."""
