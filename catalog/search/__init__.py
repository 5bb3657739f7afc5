"""Which topics, and then which records, answer this query?"""
