"""Values, such as quantities, dates and codes: reading them, and comparing them."""
