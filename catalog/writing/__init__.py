"""How does the catalog change, all at once or not at all?"""
