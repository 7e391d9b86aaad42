"""VLFeat's dense SIFT through one encoder, and then knn, on 4 folds with a codebook for each.

Usage: python -m bench.peers.every_encoder NODE MANIFEST
"""

import json
import multiprocessing
import sys
import time
from math import ceil
from pathlib import Path

import numpy as np
from PIL import Image
from sklearn.cluster import MiniBatchKMeans
from sklearn.neighbors import KNeighborsClassifier

from bench.harness import read_rows
from bench.machine import CORES
from bench.peers import Array, common, mixture, vlfeat

BINS, STEP = (3, 5), 3
DIMS, MODES, BOW_WORDS = 37, 21, 300
SAMPLE, ITERATIONS = 64_000, 100
# dsift is pooled by its mean.
NODES = ("dsift", "fisher", "vlad", "bow")


class Fisher:
    def __init__(self, sample: Array) -> None:
        self.centre = sample.mean(axis=0)
        centred = sample - self.centre
        self.axes = np.linalg.eigh(centred.T @ centred)[1][:, -DIMS:].copy()
        self.mixture = mixture.fit(centred @ self.axes, MODES, ITERATIONS)

    def encode(self, descriptors: Array) -> Array:
        terms = mixture.coefficients(self.mixture)
        points = descriptors @ self.axes - self.centre @ self.axes
        blocks = np.array_split(points, ceil(len(points) / mixture.BLOCK))
        sums = np.sum([mixture.moments(mixture.expand(b.T), terms)[0] for b in blocks], axis=0)
        return mixture.fisher_sum(sums, self.mixture)


class Codebook:
    def __init__(self, sample: Array) -> None:
        count = BOW_WORDS if node == "bow" else MODES
        self.means = MiniBatchKMeans(count, random_state=0).fit(sample)

    def encode(self, descriptors: Array) -> Array:
        words = self.means.cluster_centers_
        nearest = self.means.predict(descriptors)
        counts = np.bincount(nearest, minlength=len(words))
        if node == "bow":
            return counts
        members = (nearest == np.arange(len(words))[:, np.newaxis]).astype(np.float32)
        return np.asarray(members @ descriptors - counts[:, np.newaxis] * words).ravel()


def describe(image: int, step: int) -> Array:
    pixels = np.array(Image.open(rows[image]["image"]).convert("F"))
    pixels = (pixels - pixels.min()) / max(float(np.ptp(pixels)), 1)
    return np.vstack([block.copy() for block, _, _ in vlfeat.dense_sift(pixels, step, BINS)])


def draw_sample(image: int) -> Array:
    """From a coarse grid where that has enough."""
    count = ceil(SAMPLE / len(splits[0][0]))
    pool = describe(image, 3 * STEP)
    pool = pool if len(pool) >= count else describe(image, STEP)
    return np.asarray(pool[np.random.default_rng(image).permutation(len(pool))[:count]])


def fit(fold: int) -> Fisher | Codebook:
    sample = np.vstack([samples[image] for image in splits[fold][0]])
    return Fisher(sample) if node == "fisher" else Codebook(sample)


def encode(image: int) -> Array:
    """A vector for each fold."""
    descriptors = describe(image, STEP)
    if node == "dsift":
        return np.tile(descriptors.mean(axis=0), (len(splits), 1))
    sums = np.array([encoder.encode(descriptors) for encoder in encoders])
    sizes = np.abs(sums)
    return np.asarray(np.copysign(np.sqrt(sizes / sizes.sum(axis=1, keepdims=True)), sums))


if __name__ == "__main__":
    started = time.perf_counter()
    node, manifest = sys.argv[1:]
    rows = read_rows(Path(manifest))
    splits, labels = common.splits_of(rows), common.labels_of(rows)
    new_pool = multiprocessing.get_context("fork").Pool
    if node != "dsift":
        with new_pool(CORES) as workers:
            samples: list[Array] = workers.map(draw_sample, range(len(rows)))
        with new_pool(CORES) as workers:
            encoders: list[Fisher | Codebook] = workers.map(fit, range(len(splits)))
    with new_pool(CORES) as workers:
        vectors = np.array(workers.map(encode, range(len(rows))))
    for fold, (train, test) in enumerate(splits):
        KNeighborsClassifier().fit(vectors[train, fold], labels[train]).predict(vectors[test, fold])
    print(json.dumps({"seconds": time.perf_counter() - started}))
