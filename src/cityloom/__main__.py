"""`python -m cityloom` is the `cityloom` command."""

from cityloom.cli import main

if __name__ == "__main__":
    main()
