"""Benchmarks of speed and quality against other libraries. Run `python -m benchmarks.NAME`."""
