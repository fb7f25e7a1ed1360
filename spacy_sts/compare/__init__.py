"""What in one text goes with what in another: passages, the Grid and PEA."""
