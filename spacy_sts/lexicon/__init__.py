"""WordNet and word counts as arrays, and the similarity of words."""
