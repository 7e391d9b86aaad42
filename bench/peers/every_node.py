"""One node's counterpart in scikit-learn, scikit-image, Pillow or NumPy, and then knn, on 4 folds.

Usage: python -m bench.peers.every_node NODE DATA
"""

import importlib
import json
import multiprocessing
import sys
import time
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path
from typing import Any

import numpy as np
from PIL import Image

from bench.harness import read_rows
from bench.machine import CORES
from bench.peers import Array

KEEP = 13

# A node's module, class and arguments.
TABLE_JOBS: dict[str, tuple[str, str, dict[str, Any]]] = {
    "standardize": ("preprocessing", "StandardScaler", {}),
    "impute": ("impute", "SimpleImputer", {"strategy": "median"}),
    "pca": ("decomposition", "PCA", {}),
    "lda": ("discriminant_analysis", "LinearDiscriminantAnalysis", {}),
    "anova": ("feature_selection", "SelectKBest", {"k": KEEP}),
    "forest-importance": ("ensemble", "RandomForestClassifier", {"n_estimators": 500}),
    "svm": ("svm", "SVC", {"kernel": "linear", "C": 10}),
    "knn": ("neighbors", "KNeighborsClassifier", {}),
    "forest": ("ensemble", "RandomForestClassifier", {"n_estimators": 500}),
    "uniform-forest": ("ensemble", "ExtraTreesClassifier", {"max_features": None}),
}
CLASSIFIERS = {"svm", "knn", "forest", "uniform-forest"}


def make(module: str, name: str, arguments: dict[str, Any]) -> Any:
    return getattr(importlib.import_module(f"sklearn.{module}"), name)(**arguments)


def intensity(pixels: Array) -> Array:
    flat = pixels.reshape(pixels.shape[0] * pixels.shape[1], -1).T.copy()
    percentiles = np.percentile(flat, [0, 5, 25, 50, 75, 95, 100], axis=1)
    return np.hstack([flat.mean(1), flat.std(1), *percentiles])


def grey(picture: Image.Image) -> Array:
    return np.asarray(picture.convert("F"))


def lbp(picture: Image.Image) -> Array:
    patterns = importlib.import_module("skimage.feature").local_binary_pattern
    pixels = grey(picture).astype(np.uint16)
    codes = {8 * r: patterns(pixels, 8 * r, r, "uniform").astype(int).ravel() for r in (1, 2, 3)}
    return np.hstack([np.bincount(found, minlength=n + 2) for n, found in codes.items()])


def resize(picture: Image.Image) -> Array:
    size = (round(0.37 * picture.width), round(0.37 * picture.height))
    return intensity(np.asarray(picture.resize(size, Image.Resampling.BILINEAR)))


def stain(picture: Image.Image) -> Array:
    """With fixed vectors, which is less work."""
    colour = importlib.import_module("skimage.color")
    return intensity(colour.hed2rgb(colour.rgb2hed(np.asarray(picture, np.float32) / 255)))


def patches(picture: Image.Image) -> Array:
    windows = np.lib.stride_tricks.sliding_window_view(grey(picture) / 255, (7, 7))[::2, ::2]
    rows = windows.reshape(-1, 49)
    rows -= rows.mean(1, keepdims=True)
    norms = np.sqrt(np.einsum("ij,ij->i", rows, rows)) + 1e-9
    return np.asarray(np.log1p(norms / 0.03) / norms @ rows / len(rows))


def class_specific(picture: Image.Image) -> Array:
    pixels = grey(picture)
    measure = importlib.import_module("bench.peers.cell_features").class_specific
    return np.asarray(measure(pixels / pixels.max(), np.ones(pixels.shape, bool)))


IMAGE_JOBS: dict[str, Callable[[Image.Image], Array]] = {
    "class-specific": class_specific,
    "intensity": lambda picture: intensity(np.asarray(picture)),
    "channel": lambda picture: intensity(np.atleast_3d(picture)[..., -1]),
    "resize": resize,
    "stain": stain,
    "lbp": lbp,
    "patches": patches,
}


def describe(path: str) -> Array:
    return IMAGE_JOBS[node](Image.open(path))


def predict(fold: int) -> Array:
    steps = [make(*TABLE_JOBS["standardize"])]
    if node in TABLE_JOBS and node != "standardize":
        steps.append(make(*TABLE_JOBS[node]))
    if node == "pca":
        steps[-1].n_components = min(64, values.shape[1])
    if node == "forest-importance":
        chosen = {"estimator": steps.pop(), "threshold": -np.inf, "max_features": KEEP}
        steps.append(make("feature_selection", "SelectFromModel", chosen))
    if node not in CLASSIFIERS:
        steps.append(make(*TABLE_JOBS["knn"]))
    model = pipeline.make_pipeline(*steps).fit(values[folds != fold], labels[folds != fold])
    return np.asarray(model.predict(values[folds == fold]))


if __name__ == "__main__":
    node, data = sys.argv[1:]
    pipeline, pandas = map(importlib.import_module, ("sklearn.pipeline", "pandas"))
    for job in ("standardize", "knn", node if node in TABLE_JOBS else "knn"):
        make(*TABLE_JOBS[job])
    if node == "class-specific":
        importlib.import_module("bench.peers.cell_features")

    started = time.perf_counter()
    table = pandas.read_csv(data)
    labels, folds = table.pop("label").to_numpy(), table.pop("fold").to_numpy()
    if node in IMAGE_JOBS:
        with multiprocessing.get_context("fork").Pool(CORES) as workers:
            values = np.array(workers.map(describe, [r["image"] for r in read_rows(Path(data))]))
    else:
        values = table.to_numpy(np.float32)
    # Unlike a Pool, it fails when a worker crashes, as OpenBLAS can when held to AVX2.
    with ProcessPoolExecutor(CORES, multiprocessing.get_context("fork")) as executor:
        list(executor.map(predict, range(4)))
    print(json.dumps({"seconds": time.perf_counter() - started}))
