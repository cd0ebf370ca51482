"""The rules for real ground: its cells, its streets and its open spaces."""
