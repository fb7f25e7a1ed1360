"""The numbers that describe a pair of texts, a module for each family."""
