"""How do an algorithm's answers become a tree that is fit to browse?"""
