"""Which topics are there, what are they called, and which records are in them?"""
