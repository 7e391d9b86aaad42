"""Descriptors for each image: `command: {program: [python3, patches.py], gives: descriptors}`."""

import sys

import numpy as np
from PIL import Image

SIDE = 4
STEP = 16


def main() -> None:
    print(SIDE * SIDE, flush=True)
    for line in sys.stdin:
        # microtome drops the descriptors that are centred outside the mask.
        path = line.rstrip("\n").partition("\t")[0]
        grey = np.asarray(Image.open(path).convert("F"))
        for y in range(0, grey.shape[0] - SIDE + 1, STEP):
            for x in range(0, grey.shape[1] - SIDE + 1, STEP):
                patch = grey[y : y + SIDE, x : x + SIDE].ravel()
                print(x + SIDE / 2, y + SIDE / 2, *(patch - patch.mean()).tolist())
        print(flush=True)


if __name__ == "__main__":
    main()
