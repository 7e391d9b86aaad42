"""A vector for each image: `command: {program: [python3, embed.py]}`.

To bring a neural network, load it at the top of main(), and call it in embed().
"""

import sys

import numpy as np
from numpy.typing import NDArray
from PIL import Image

STRIDES = (1, 2, 4, 8)


def embed(grey: NDArray[np.float32], inside: NDArray[np.bool_]) -> list[float]:
    """The mean difference between pixels that lie each stride apart."""
    steps = [(np.roll(grey, s, 0) - grey, np.roll(grey, s, 1) - grey) for s in STRIDES]
    return [float(np.hypot(down, across)[inside].mean()) for down, across in steps]


def main() -> None:
    print(*(f"contrast{stride}" for stride in STRIDES), flush=True)
    for line in sys.stdin:
        path, _, mask = line.rstrip("\n").partition("\t")
        grey = np.asarray(Image.open(path).convert("F"))
        inside = np.asarray(Image.open(mask)) > 0 if mask else np.ones(grey.shape, bool)
        print(*embed(grey, inside), flush=True)


if __name__ == "__main__":
    main()
