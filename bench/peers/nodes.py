"""Times scikit-learn's counterpart of one node on a manifest's first fold, in float32.

Usage: python -m bench.peers.nodes dbn MANIFEST PATCHES EPOCHS
       python -m bench.peers.nodes bow MANIFEST STEP WORDS SAMPLE ITERATIONS
       python -m bench.peers.nodes pca|lda MANIFEST VECTORS.npy PCA_DIMS
"""

import json
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager
from math import ceil
from pathlib import Path

import numpy as np
from sklearn.cluster import KMeans, kmeans_plusplus
from sklearn.decomposition import PCA
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis
from sklearn.feature_extraction.image import extract_patches_2d
from sklearn.neural_network import BernoulliRBM

from bench.harness import read_rows
from bench.peers import Array, common

timed: list[float] = []


@contextmanager
def stopwatch() -> Iterator[None]:
    started = time.perf_counter()
    yield
    timed.append(time.perf_counter() - started)


def dbn(count: int, epochs: int) -> str:
    each = ceil(count / len(train))
    images = (common.stretched_grey(rows[image]) for image in train)
    patches = [extract_patches_2d(i, (8, 8), max_patches=each, random_state=0) for i in images]
    visible = np.random.default_rng(0).permutation(np.vstack(patches).reshape(-1, 64))[:count]
    first, second = (
        BernoulliRBM(64, learning_rate=rate, batch_size=100, n_iter=epochs, random_state=0)
        for rate in (0.005, 0.05)
    )
    with stopwatch():
        second.fit(first.fit_transform(visible))
    return f"train 64-64-64 on {len(visible):,} patches for {epochs} epochs"


def bow(step: int, words: int, count: int, iterations: int) -> str:
    def descriptors_of(image: int) -> Array:
        return np.vstack([block.copy() for block in common.dense_sift(rows[image], step)])

    random = np.random.default_rng(0)
    each = ceil(count / len(train))
    sample = np.vstack([random.permutation(descriptors_of(i))[:each] for i in train])[:count]
    with stopwatch():
        # Plain k-means++; KMeans's own start tries several candidates for each centre.
        seeds, _ = kmeans_plusplus(sample, words, n_local_trials=1, random_state=0)
        kmeans = KMeans(words, init=seeds, n_init=1, max_iter=iterations, tol=0).fit(sample)
    assigned = 0
    for image in range(len(rows)):
        descriptors = descriptors_of(image)
        with stopwatch():
            np.bincount(kmeans.predict(descriptors))
        assigned += len(descriptors)
    return f"{words:,} words, {iterations} iterations on {len(sample):,}; assign {assigned:,}"


def reducer(path: str, pca_dims: int) -> str:
    vectors = np.load(path)
    known, labels = vectors[train], common.labels_of(rows)[train]
    model = PCA(pca_dims, random_state=0) if node == "pca" else LinearDiscriminantAnalysis()
    with stopwatch():
        reduced = model.fit(known, labels).transform(vectors)
    return "fit on {:,} x {:,}; reduce {:,} to {}".format(*known.shape, *reduced.shape)


node, manifest, *arguments = sys.argv[1:]
rows = read_rows(Path(manifest))
train = common.splits_of(rows)[0][0]
if node == "dbn":
    work = dbn(*map(int, arguments))
elif node == "bow":
    work = bow(*map(int, arguments))
else:
    work = reducer(arguments[0], int(arguments[1]))
print(json.dumps({"seconds": sum(timed), "work": work}))
