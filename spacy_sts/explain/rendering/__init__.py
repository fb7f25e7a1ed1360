"""Explanations as pages and as plain text."""
