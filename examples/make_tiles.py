"""Writes tiles.png beside this file: glazed tiles in matt grout, with their gloss in alpha."""

from pathlib import Path

import numpy as np
from PIL import Image

GLAZES = [(24, 110, 160), (36, 150, 160), (236, 226, 204), (226, 140, 60), (30, 80, 140)]
GROUT = (120, 114, 106, 20)
TILES, SIDE = 8, 16

choices = np.random.default_rng(5).integers(len(GLAZES), size=(TILES, TILES))
tiles = np.array([(*glaze, 230) for glaze in GLAZES], np.uint8)[choices]
texels = tiles.repeat(SIDE, axis=0).repeat(SIDE, axis=1)
texels[::SIDE] = texels[:, ::SIDE] = GROUT
Image.fromarray(texels).save(Path(__file__).with_name("tiles.png"), optimize=True)
