"""From a Doc to its Analysis: words, phrase entities, structure and vectors."""
