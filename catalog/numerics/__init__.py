"""Linear algebra and clustering routines on NumPy and SciPy arrays."""
