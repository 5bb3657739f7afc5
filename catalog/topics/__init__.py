"""The topic tree: building, labelling and editing it, and filing records into it."""
