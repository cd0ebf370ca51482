"""Cuts blocks of any shape into lots along their streets, for invented towns and for the gaps in real ones."""
