"""The whole installation, out and back in. Nothing here names a model's columns, so a new model needs nothing."""
