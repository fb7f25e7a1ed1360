"""The model: its folder, its regressor and the one scoring path."""
