"""What counts as a word, and how is a title or a name filed?"""
