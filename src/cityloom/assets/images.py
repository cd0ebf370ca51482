"""Users' images, as textures that glTF accepts."""

import io
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from functools import lru_cache
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from PIL import ExifTags, Image, ImageOps, ImageStat, UnidentifiedImageError

from cityloom.assets.files import AssetError, Files
from cityloom.assets.material import Texture
from cityloom.base import limits

#: Pillow knows more, but runs other programs for some of them. TGA is last because it has no signature.
_FORMATS = ("PNG", "JPEG", "WEBP", "BMP", "GIF", "TIFF", "DDS", "TGA")
_PNG_DEPTH_OFFSET = 24


def read_image(name: str, files: Files) -> Texture:
    return decode_image(name, files.read(name))


def decode_image(name: str, data: bytes) -> Texture:
    """The file itself if it is a PNG or JPEG that every importer shows alike, and otherwise a PNG of it."""
    with _loaded(name, io.BytesIO(data)) as image:
        # glTF importers ignore EXIF, and would show a photograph on its side.
        if image.getexif().get(ExifTags.Base.Orientation) not in range(2, 9):
            if image.format == "PNG" and data[_PNG_DEPTH_OFFSET] <= 8:
                return Texture(data, "png", _mean(_eight_bit(image)))
            # An MPO, which phones write, is a JPEG with more pictures after its end.
            if image.format in ("JPEG", "MPO") and image.mode in ("RGB", "L"):
                return Texture(data, "jpg", _mean(_eight_bit(image)))
        return encode_image(_eight_bit(ImageOps.exif_transpose(image)))


def upright_pixels(name: str, path: Path, most: int) -> NDArray[np.uint8]:
    """RGBA, of shape (rows, columns, 4). A side longer than `most` loses some of its pixels, and none are blended."""
    with _loaded(name, path) as whole:
        image = whole.resize((min(whole.width, most), min(whole.height, most)), Image.Resampling.NEAREST)
        whole.close()
        ImageOps.exif_transpose(image, in_place=True)
        pixels = np.array(_eight_bit(image).convert("RGBA"))
        if image.mode.startswith("I") and "transparency" in image.info:
            pixels[np.asarray(image) == image.info["transparency"], 3] = 0
        return pixels


def grey_levels(name: str, path: Path) -> Image.Image:
    """Its brightness as floats, in all the depth that the file has."""
    with _loaded(name, path) as image:
        ImageOps.exif_transpose(image, in_place=True)
        if image.has_transparency_data and np.asarray(_eight_bit(image).getchannel("A")).min() < 128:
            raise AssetError(f"{name!r} has transparent pixels, which have no brightness", "fill them with a grey")
        return image.convert("F") if image.mode.startswith(("I", "F")) else image.convert("L").convert("F")


@contextmanager
def _loaded(name: str, file: Path | io.BytesIO) -> Iterator[Image.Image]:
    try:
        # Pillow warns of odd metadata and of large images. The first is harmless, and the second is refused here.
        with warnings.catch_warnings(action="ignore"), Image.open(file, formats=_FORMATS) as image:
            if max(image.size) > limits.IMAGE_SIDE:
                raise Image.DecompressionBombError
            image.load()
            yield image
    except Image.DecompressionBombError:
        reason = f"{name!r} is wider or taller than the limit of {limits.IMAGE_SIDE:,} pixels"
        raise AssetError(reason, "scale it down") from None
    except UnidentifiedImageError:
        raise AssetError(f"{name!r} is damaged or not a known kind of image", "save it as PNG or JPEG") from None
    except (MemoryError, AssetError):  # the first is no fault of the file's
        raise
    except Exception as error:  # Each of Pillow's decoders fails in its own ways.
        raise AssetError(f"{name!r} is damaged: {error}") from error


def encode_image(image: Image.Image) -> Texture:
    """A PNG of an RGB or RGBA image."""
    stream = io.BytesIO()
    # A profile may describe the channels that the image had before it was converted.
    image.save(stream, "PNG", icc_profile=None)
    return Texture(stream.getvalue(), "png", _mean(image))


def pixels(texture: Texture) -> Image.Image:
    """A texture as an RGB or RGBA image."""
    return _eight_bit(Image.open(io.BytesIO(texture.data)))


@lru_cache(maxsize=256)
def pixel_count(texture: Texture) -> int:
    """From its header alone."""
    width, height = Image.open(io.BytesIO(texture.data)).size
    return width * height


def has_alpha(data: bytes) -> bool:
    """Of a texture's file."""
    return Image.open(io.BytesIO(data)).has_transparency_data


def _eight_bit(image: Image.Image) -> Image.Image:
    if image.mode.startswith(("I", "F")):
        # convert() would clip these to white rather than scale them.
        scale = 255 if image.mode == "F" else 1 / 257
        image = Image.fromarray(np.rint(np.nan_to_num(np.asarray(image) * scale)).clip(0, 255).astype(np.uint8))
    return image.convert("RGBA" if image.has_transparency_data else "RGB")


def _mean(image: Image.Image) -> tuple[float, float, float]:
    """The mean of the pixels that can be seen."""
    alpha = image.getchannel("A") if image.mode == "RGBA" else None
    red, green, blue = ImageStat.Stat(image, alpha if alpha and alpha.getbbox() else None).mean[:3]
    return red / 255, green / 255, blue / 255
