"""Reading, checking and replacing a stored result."""
