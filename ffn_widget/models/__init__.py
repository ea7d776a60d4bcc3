"""Real checkpoints, run in NumPy."""
