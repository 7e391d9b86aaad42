"""How time falls with threads, and how memory grows with the data."""

from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from math import ceil
from pathlib import Path

import numpy as np
from PIL import Image

from bench.harness import MANIFESTS, PIPELINES, Bench, Row, Run, megabytes, spread

FISHER = PIPELINES / "fisher.yaml"
FEW_IMAGES = 12


def threads_then_processes(bench: Bench, manifest: Path) -> Iterator[Run]:
    yield bench.microtome(FISHER, manifest, "--jobs", 2)
    with ThreadPoolExecutor(2) as starter:
        pair = [starter.submit(bench.microtome, FISHER, manifest, "--jobs", 1) for _ in range(2)]
    yield from (started.result() for started in pair)


def threads(bench: Bench) -> Iterator[Row]:
    """pipelines/fisher.yaml on two threads, against two whole one-thread runs side by side."""
    for data in filter(bench.wants, MANIFESTS):
        manifest = bench.write_csv(bench.images(data))
        threaded, *pair = bench.medians(partial(threads_then_processes, bench, manifest))
        each = sum(run.seconds for run in pair) / 2
        yield {
            "case": data,
            "two threads, s": f"{threaded.seconds:.2f}",
            "each of two processes, s": f"{each:.2f}",
            "threads' share of the processes' throughput, %": f"{50 * each / threaded.seconds:.0f}",
        }


def multiply(bench: Bench, images: Sequence[Row], copies: int, area: int) -> list[Row]:
    """Enlarges images by mirroring. Copies are shifted, since identical ones would share work."""
    folder = bench.new_folder()
    rows: list[Row] = []
    for row in images:
        pixels = np.asarray(Image.open(row["image"]).convert("RGB"))
        growth = [(0, ceil(side * area**0.5) - side) for side in pixels.shape[:2]]
        pixels = np.pad(pixels, [*growth, (0, 0)], mode="symmetric")
        for copy in range(copies):
            path = folder / f"{len(rows)}.png"
            Image.fromarray(np.roll(pixels, copy, axis=0)).save(path, compress_level=1)
            rows.append(row | {"image": str(path)})
    return rows


def memory_row(bench: Bench, case: str, images: Sequence[Row]) -> Row:
    manifest = bench.write_csv(images)
    (run,) = bench.medians(lambda: [bench.microtome(FISHER, manifest)])
    return {
        "case": case,
        "images": str(len(images)),
        "pixels": "{} x {}".format(*Image.open(images[0]["image"]).size),
        "s": f"{run.seconds:.2f}",
        "MB": megabytes(run.peak_kib),
    }


def memory(bench: Bench) -> Iterator[Row]:
    """Peak memory of pipelines/fisher.yaml on UCSB, and on a few of its images multiplied."""
    images = bench.images("ucsb")
    if bench.wants("ucsb"):
        yield memory_row(bench, "ucsb", images)
    for case, copies, area in (("a few", 1, 1), ("10 x as many", 10, 1), ("10 x as large", 1, 10)):
        if bench.wants(case):
            yield memory_row(bench, case, multiply(bench, spread(images, FEW_IMAGES), copies, area))
