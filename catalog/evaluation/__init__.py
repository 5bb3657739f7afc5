"""Measures the quality of topic trees and of search, for `catalog evaluate` and `compare`."""
