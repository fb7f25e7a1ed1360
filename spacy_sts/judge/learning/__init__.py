"""Fitting and exporting a judge. Only training imports this, since it needs PyTorch."""
