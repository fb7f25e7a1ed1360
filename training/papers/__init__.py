"""The experiments of the two papers, on the papers' own splits."""
