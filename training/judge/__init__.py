"""The judge's network, its training and its export."""
