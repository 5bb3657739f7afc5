"""Benchmarks of the clustering algorithms against other libraries, and the papers' experiments."""
