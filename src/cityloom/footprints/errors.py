"""What makes a whole file of footprints unusable."""

#: The exit code of a reader whose file made GDAL try to fetch something.
WANTED_THE_NETWORK = 97


class FootprintError(Exception):
    """`message` follows the file's name, and `key` is the one of `[footprints]` that can mend it."""

    def __init__(self, message: str, hint: str = "", key: str = "path", line: int = 0) -> None:
        super().__init__(message)
        self.message, self.hint, self.key, self.line = message, hint, key, line
