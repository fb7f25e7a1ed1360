"""Where two texts that otherwise say much the same disagree."""
