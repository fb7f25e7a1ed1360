"""The functions that load, score, explain, train, evaluate and report."""
