"""Runs the plugin contract checks on the example algorithm."""

from catalog.plugin import check_algorithm
from catalog_example import Agglomerative


def test_the_contract():
    check_algorithm(Agglomerative())
