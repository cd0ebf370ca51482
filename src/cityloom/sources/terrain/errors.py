"""What makes a terrain file unusable."""

GIVE_A_FORMAT = "give a .hgt file or a GeoTIFF of heights"
DOWNLOAD_AGAIN = "download or copy it again"


class TerrainError(Exception):
    """`message` follows `name`, which is the user's name for the file."""

    def __init__(self, name: str, message: str, hint: str = "") -> None:
        super().__init__(name, message, hint)
        self.name, self.message, self.hint = name, message, hint

    def __str__(self) -> str:
        return f"{self.name} {self.message}"
