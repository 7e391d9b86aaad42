"""The features of class-specific and texture in scikit-image and SciPy, one process a core.

Usage: cell_features.py NODE MANIFEST OUT.npy. Importing is not timed.
"""

import csv
import json
import sys
import time
from collections.abc import Callable
from math import ceil
from multiprocessing import Pool
from pathlib import Path
from typing import Any

import numpy as np
from PIL import Image
from scipy import ndimage
from scipy.spatial import ConvexHull
from skimage import feature, filters, measure

Array = Any
# Of a step; integer pixels often lie exactly on a threshold.
ON_THRESHOLD = 2e-5


def ratio(part: float, whole: float) -> float:
    return part / whole if whole else 0


def mean_in(values: Array, region: Array) -> float:
    return ratio(values[region].sum(), region.sum())


def blur(image: Array, sigma: float) -> Array:
    return ndimage.gaussian_filter(image, sigma, mode="nearest", radius=ceil(3 * sigma - 1e-9))


def erode(region: Array, radius: int) -> Array:
    return ndimage.minimum_filter(region, 2 * radius + 1, mode="constant")


def stretch(image: Array, region: Array) -> Array:
    return (image - image[region].min()) * ratio(1, np.ptp(image[region]))


def sets(image: Array, region: Array, steps: int) -> list[Array]:
    levels = steps * stretch(image, region) - ON_THRESHOLD
    return [region & (levels > k) for k in range(steps)]


def rim(region: Array) -> Array:
    return region & ~ndimage.binary_erosion(region)


def spots(region: Array, area: int) -> list[float]:
    areas = np.bincount(measure.label(region).ravel())[1:]
    return [areas.max(initial=0) / area, ratio(region.sum(), len(areas)) / area, len(areas)]


def class_specific(image: Array, mask: Array) -> Array:
    area = mask.sum()
    radius = np.sqrt(area / np.pi)
    band = max(1, round(radius / 5))
    inner, core = erode(mask, band), erode(mask, 2 * band)
    wide = ndimage.maximum_filter(mask, 2 * band + 1)
    smooth, soft = blur(image, 1), blur(image, 2)
    peaks = smooth - ndimage.grey_opening(smooth, 7)
    ys, xs = np.indices(image.shape)
    distances = np.hypot(ys - ys[mask].mean(), xs - xs[mask].mean()) / radius
    groups = [sets(source, mask, 8) for source in (smooth, smooth - blur(image, 3), soft, peaks)]
    groups.append(sets(soft, wide, 8))
    rows = []
    for bright, speckles, blobs, dots, golgi in list(zip(*groups, strict=True))[1:]:
        objects = measure.label(bright)
        holes, count = measure.label(
            ndimage.binary_fill_holes(speckles) & ~speckles, return_num=True, connectivity=1
        )
        rows.append(
            [
                np.bincount(objects[bright]).max(initial=0) / area,
                bright.sum() / area,
                np.bincount(objects[rim(bright)]).max(initial=0) / radius,
                np.count_nonzero(holes) / area,
                count,
                measure.label(speckles).max() - count,
                *spots(blobs, area),
                *spots(dots, area),
                mean_in(bright, mask & ~inner),
                mean_in(bright, inner),
                bright[core].sum(),
                mean_in(golgi, wide & ~inner),
                mean_in(distances, golgi),
                golgi[inner].sum(),
            ]
        )
    return np.r_[np.ravel(rows, "F"), area, np.ptp(smooth[mask])]


def shape(region: Array) -> list[float]:
    if not region.any():
        return [0] * 6
    edge = np.argwhere(rim(region))
    hull = ConvexHull(np.vstack([edge + corner for corner in np.ndindex(2, 2)]))
    spread = np.cov(np.nonzero(region), bias=True) + np.eye(2) / 12
    minor, major = np.linalg.eigvalsh(spread)
    objects, euler = measure.label(region).max(), measure.euler_number(region)
    return [objects, region.sum(), hull.volume, np.sqrt(1 - minor / major), euler, len(edge)]


def co_occurrence(image: Array, mask: Array, levels: int) -> list[float]:
    inside = np.minimum(levels * stretch(image, mask) + ON_THRESHOLD, levels - 1)
    binned = np.where(mask, inside, levels).astype(np.uint8)
    counts = feature.graycomatrix(binned, [1], [-np.pi / 4], levels + 1)[:-1, :-1]
    gaps = abs(np.subtract.outer(range(levels), range(levels)))
    named = [feature.graycoprops(counts, p).item() for p in ("contrast", "correlation", "ASM")]
    return [*named, ratio((counts[..., 0, 0] / (1 + gaps)).sum(), counts.sum())]


def layer(image: Array, mask: Array) -> Array:
    variance = ndimage.uniform_filter(image**2, 3) - ndimage.uniform_filter(image, 3) ** 2
    padded = np.pad(np.round(255 * image).astype(np.uint8), 4, "symmetric")
    local = [
        np.sqrt(np.maximum(variance, 0) * 9 / 8),
        filters.rank.entropy(padded, np.ones((9, 9)))[4:-4, 4:-4],
        ndimage.morphological_gradient(image, 3),
    ]
    shapes = []
    for region in sets(image, mask, 20):
        inner = erode(region, 2)
        means = [mean_in(values, part) for part in (region, inner) for values in local]
        shapes.append([*shape(region), mean_in(image, region), *means])
    slopes = [np.hypot(*np.gradient(blur(image, 0.6 + 1.1 * k)))[mask] for k in range(10)]
    gradients = [[slope.mean(), np.median(slope), slope.std()] for slope in slopes]
    pairs = [co_occurrence(image, mask, levels) for levels in range(2, 15, 3)]
    return np.concatenate([np.ravel(table, "F") for table in (shapes, gradients, pairs)])


def texture(image: Array, mask: Array) -> Array:
    raw, fine, coarse = (layer(one, mask) for one in (image, blur(image, 1), blur(image, 2.5)))
    return np.r_[raw, fine - raw, coarse - fine, image.shape[0] / image.shape[1], mask.sum()]


NODES: dict[str, Callable[[Array, Array], Array]] = {
    "class-specific": class_specific,
    "texture": texture,
}


def describe(row: dict[str, str]) -> Array:
    image, mask = (np.asarray(Image.open(row[key]).convert("L")) for key in ("image", "mask"))
    return NODES[sys.argv[1]](image / 255, mask > 0)


if __name__ == "__main__":
    started = time.perf_counter()
    with Path(sys.argv[2]).open(newline="", encoding="utf-8") as file, Pool() as pool:
        np.save(sys.argv[3], pool.map(describe, list(csv.DictReader(file))))
    print(json.dumps({"seconds": time.perf_counter() - started}))
