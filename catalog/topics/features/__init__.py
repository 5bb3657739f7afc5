"""What is each record about, going by its text in the index?"""
