"""Public data sets, their splits, and generated and teacher-labelled pairs."""
