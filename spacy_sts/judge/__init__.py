"""The judge: a small network that reads two texts together."""
