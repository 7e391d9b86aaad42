"""Writes a square pyramidal slide that is tiled with a manifest's images.

Usage: python -m bench.mosaic MANIFEST SIDE OUT
"""

import importlib
import sys
from collections.abc import Iterator
from pathlib import Path

import numpy as np
from PIL import Image

from bench.harness import read_rows
from bench.peers import Array

TILE = 256
FACTORS = (1, 4, 16)
PIXELS_A_CENTIMETRE = 20_000

tifffile = importlib.import_module("tifffile")
manifest, side, out = Path(sys.argv[1]), int(sys.argv[2]), sys.argv[3]
pictures = [Image.open(row["image"]).convert("RGB") for row in read_rows(manifest)]


def tiles(factor: int) -> Iterator[Array]:
    """Each is cut from one of the pictures, or on a lower level is one of them shrunk."""
    across = -(-side // factor // TILE)
    for index in range(across * across):
        picture = pictures[index % len(pictures)]
        corner = index // len(pictures) % 3 * TILE
        box = (corner, corner, corner + TILE, corner + TILE)
        yield np.asarray(picture.crop(box) if factor == 1 else picture.resize((TILE, TILE)))


with tifffile.TiffWriter(out, bigtiff=True) as file:
    for factor in FACTORS:
        file.write(
            tiles(factor),
            shape=(side // factor, side // factor, 3),
            dtype="uint8",
            tile=(TILE, TILE),
            compression="jpeg",
            subfiletype=int(factor > 1),
            resolution=(PIXELS_A_CENTIMETRE / factor,) * 2,
            resolutionunit="CENTIMETER",
        )
