"""Checking a text against its source, claim by claim."""
