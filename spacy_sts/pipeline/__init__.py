"""All that is registered with spaCy."""
