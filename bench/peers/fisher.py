"""Dense SIFT, PCA, Fisher vectors and a linear SVM, cross-validated, with the paper's settings.

Usage: python -m bench.peers.fisher numpy|vlfeat|encode MANIFEST

The manifest has the columns image, label and fold, and may have mask. Both engines take dense
SIFT from VLFeat, once for all folds, and fit PCA and the mixture in each fold. `vlfeat` uses
VLFeat's mixture and encoder too; `numpy` replaces them with faster matrix products. `encode` times
only the encoding of every image, by one `numpy` encoder.
"""

import json
import multiprocessing
import sys
import time
from collections.abc import Callable
from math import ceil
from pathlib import Path
from typing import TypeVar

import numpy as np
from sklearn.svm import SVC

from bench.harness import read_rows
from bench.machine import CORES
from bench.peers import Array, common, mixture, vlfeat

STEP = 2
DIMS = 64
MODES = 64
SAMPLE = 64_000
ITERATIONS = 100
COST = 10

Result = TypeVar("Result")


class Encoder:
    """One fold's PCA, for the engines to build on."""

    def __init__(self, sample: Array) -> None:
        centre = sample.mean(axis=0)
        centred = sample - centre
        _, vectors = np.linalg.eigh(centred.T @ centred)
        self.axes = vectors[:, -DIMS:].copy()
        self.offset = centre @ self.axes

    def project(self, descriptors: Array) -> Array:
        points: Array = descriptors @ self.axes
        points -= self.offset
        return points


class VlfeatEncoder(Encoder):
    def __init__(self, sample: Array) -> None:
        super().__init__(sample)
        self.mixture = vlfeat.fit_mixture(self.project(sample), MODES, ITERATIONS)

    def accumulate(self, descriptors: Array) -> Array:
        return vlfeat.fisher_sum(self.project(descriptors), self.mixture)

    def finish(self, total: Array) -> Array:
        return total


class NumpyEncoder(Encoder):
    def __init__(self, sample: Array) -> None:
        super().__init__(sample)
        self.mixture = mixture.fit(self.project(sample), MODES, ITERATIONS)
        self.terms = mixture.coefficients(self.mixture)

    def accumulate(self, descriptors: Array) -> Array:
        total = np.zeros(self.terms.shape)
        for start in range(0, len(descriptors), mixture.BLOCK):
            columns = self.axes.T @ descriptors[start : start + mixture.BLOCK].T
            columns -= self.offset[:, np.newaxis]
            total += mixture.moments(mixture.expand(columns), self.terms)[0]
        return total

    def finish(self, total: Array) -> Array:
        return mixture.fisher_sum(total, self.mixture)


def on_all_cores(task: Callable[[int], Result], count: int) -> list[Result]:
    """Workers are forked for each stage, so that they inherit the earlier stages' results."""
    with multiprocessing.get_context("fork").Pool(CORES) as workers:
        return workers.map(task, range(count), chunksize=ceil(count / 64))


def draw_sample(image: int) -> Array:
    return common.sift_sample(rows[image], ceil(SAMPLE / len(splits[0][0])), seed=image)


def fit_encoder(fold: int) -> NumpyEncoder | VlfeatEncoder:
    sample = np.vstack([samples[image] for image in splits[fold][0]])
    return VlfeatEncoder(sample) if engine == "vlfeat" else NumpyEncoder(sample)


def encode(image: int) -> Array:
    """The image's improved Fisher vector in each fold."""
    totals = sum(
        np.stack([encoder.accumulate(block) for encoder in encoders])
        for block in common.dense_sift(rows[image], STEP)
        if len(block)
    )
    assert isinstance(totals, np.ndarray), f"{rows[image]['image']} gives no descriptor"
    sums = np.array([e.finish(t) for e, t in zip(encoders, totals, strict=True)], np.float32)
    sizes = np.abs(sums)
    improved: Array = np.copysign(np.sqrt(sizes / sizes.sum(axis=1, keepdims=True)), sums)
    return improved


def predict(fold: int) -> Array:
    train, test = splits[fold]
    known, unknown = (np.stack([vectors[image][fold] for image in part]) for part in (train, test))
    # LIBSVM's own linear kernel is many times slower than BLAS.
    svm = SVC(C=COST, kernel="precomputed", class_weight="balanced")
    svm.fit(known @ known.T, common.labels_of(rows)[train])
    return np.asarray(svm.predict(unknown @ known.T))


engine, manifest = sys.argv[1:]
rows = read_rows(Path(manifest))
everyone = np.arange(len(rows))
splits = [(everyone, everyone)] if engine == "encode" else common.splits_of(rows)
samples: list[Array] = on_all_cores(draw_sample, len(rows))
encoders: list[NumpyEncoder | VlfeatEncoder] = on_all_cores(fit_encoder, len(splits))
started = time.perf_counter()
vectors: list[Array] = on_all_cores(encode, len(rows))
if engine == "encode":
    print(json.dumps({"seconds": time.perf_counter() - started}))
else:
    common.print_scores(rows, on_all_cores(predict, len(splits)))
