"""Image files as textures, and the window as a PNG."""

import io
import zlib

import numpy as np
from PIL import Image

from slangpy.base.limits import IMAGE_SIDE, TEXELS
from slangpy.cli.arguments import UsageError
from slangpy.machine.framebuffer import to_bytes
from slangpy.machine.lanes import Array


def read_texture(path: str, target: str) -> Array:
    """t = 0 is the bottom row. Faces, slices and 2D layers are squares, stacked from the top."""
    try:
        with Image.open(path) as picture:
            width, height = picture.size
            if width > IMAGE_SIDE or width * height > TEXELS:
                raise UsageError(f"{path}: larger than {IMAGE_SIDE} x {IMAGE_SIDE} pixels")
            if picture.mode.startswith("I"):  # 16-bit grey, which `convert` would cut off
                rows = np.asarray(picture, np.float32)[..., np.newaxis] / 65535
            else:
                rows = np.asarray(picture.convert("RGBA"))
    except (OSError, ValueError, SyntaxError, Image.DecompressionBombError) as failure:
        reason = getattr(failure, "strerror", None) or "not an image that can be read"
        raise UsageError(f"{path}: {reason}") from None
    if target in ("1D", "1D_ARRAY"):
        return rows[0] if target == "1D" else rows
    if target in ("2D", "RECT"):
        return rows[::-1]
    if height % width or (target == "CUBE" and height != 6 * width):
        count = "six " if target == "CUBE" else ""
        raise UsageError(f"{path}: a {target} texture is {count}squares, one above another")
    squares = rows.reshape(height // width, width, width, -1)
    # OpenGL's cube faces, unlike its other images, have t = 0 at the top.
    return squares if target == "CUBE" else squares[:, ::-1]


def encode_png(colors: Array) -> bytes:
    """`colors` is indexed [y][x][channel], from the bottom row."""
    channels = [Image.fromarray(to_bytes(colors[::-1, :, channel])) for channel in range(4)]
    data = io.BytesIO()
    data.name = "picture.png"  # Given a name, not a format, Pillow imports only the one plugin.
    Image.merge("RGBA", channels).save(data, compress_level=1, compress_type=zlib.Z_RLE)
    return data.getvalue()
