"""What the peers share: samples, folds and scores."""

import json
from collections.abc import Iterator, Sequence

import numpy as np
from PIL import Image

from bench.harness import Row
from bench.peers import Array, vlfeat


def stretched_grey(row: Row) -> Array:
    pixels = np.array(Image.open(row["image"]).convert("L"), np.float32)
    pixels -= pixels.min()
    pixels /= max(float(pixels.max()), 1)
    return pixels


def dense_sift(row: Row, step: int) -> Iterator[Array]:
    """The descriptors centred in the image's mask, by bin size. Each block is valid until the
    next is asked for."""
    mask = np.array(Image.open(row["mask"]).convert("L"), bool) if "mask" in row else None
    for descriptors, x, y in vlfeat.dense_sift(stretched_grey(row), step):
        yield descriptors if mask is None else descriptors[mask[y.astype(int), x.astype(int)]]


def sift_sample(row: Row, count: int, seed: int) -> Array:
    """Random descriptors from a coarse grid, which costs a fraction of the full one."""
    pool = np.vstack([block.copy() for block in dense_sift(row, step=8)])
    chosen = np.random.default_rng(seed).permutation(len(pool))[:count]
    return np.asarray(pool[chosen])


def splits_of(rows: Sequence[Row]) -> list[tuple[Array, Array]]:
    """Training and test indices, from the column `fold`."""
    folds = np.array([row["fold"] for row in rows])
    return [(np.flatnonzero(folds != f), np.flatnonzero(folds == f)) for f in np.unique(folds)]


def labels_of(rows: Sequence[Row]) -> Array:
    return np.unique([row["label"] for row in rows], return_inverse=True)[1]


def print_scores(rows: Sequence[Row], predicted_by_fold: Sequence[Array]) -> None:
    tested = np.concatenate([test for _, test in splits_of(rows)])
    truth = labels_of(rows)[tested]
    right = np.concatenate(predicted_by_fold) == truth
    by_class = np.bincount(truth, right) / np.bincount(truth)
    print(json.dumps({"accuracy": right.mean(), "mean_class_accuracy": by_class.mean()}))
