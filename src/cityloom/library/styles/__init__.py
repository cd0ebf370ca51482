"""The facades of the styles, and of churches, towers, factories and sheds."""
