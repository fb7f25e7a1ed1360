"""What in one text goes with what in another, and what conflicts."""
