"""How good is a tree?"""
