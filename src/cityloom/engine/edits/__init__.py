"""A spec's edits, applied to each node as it is made, before its rule runs."""
