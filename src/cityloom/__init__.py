"""Whole cities from shape grammars."""
