"""A script for each shipped file."""
