"""Why two texts got their score: typed links between chunks, what is left, and conflicts."""
