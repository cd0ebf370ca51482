"""A spec's regions, and the start shapes in each."""
