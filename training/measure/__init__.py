"""A script for each table in the docs."""
