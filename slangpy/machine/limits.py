"""What one run may ask of the machine."""

from typing import Final

STEPS: Final = 1_000_000  # instructions executed by one batch of vertices or pixels
LOOKUP_STEPS: Final = 25  # what a texture lookup or noise counts for, since it takes that long
IMAGE_SIDE: Final = 4096  # of the window or a texture
TEXELS: Final = IMAGE_SIDE * IMAGE_SIDE


class RunError(ValueError):
    """A shader cannot be run as asked: a value does not fit, or a loop does not end."""
