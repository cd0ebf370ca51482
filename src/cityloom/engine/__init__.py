"""A program and start shapes in, a parse tree out.

A rule runs once over all the shapes that ask for it. Each shape is a *lane*, and each value of the language is
either the same in every lane or a column with one entry for each (`values`).
"""
