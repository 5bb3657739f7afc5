"""The clustering algorithms beside their peers, and the papers' experiments run again."""
