"""Applying a model: to one image, to many, to a large slide; and reading a large table."""

import sys
from collections.abc import Iterator
from pathlib import Path

import numpy as np

from bench.harness import MANIFESTS, PIPELINES, Bench, Row, Run, measure, megabytes, peer, spread

SLIDE_SIDE = 40_000
STARTS = 41
TABLE_SHAPE = (21_000, 500)


def train(bench: Bench, images: list[Row]) -> Path:
    model = bench.new_folder() / "model"
    data = bench.write_csv(spread(images, 600))
    measure(["microtome", "train", PIPELINES / "fisher.yaml", data, "--no-cache", "--out", model])
    return model


def predict(model: Path, data: object) -> Run:
    return measure(["microtome", "predict", model, data, "--quiet"])


def row(case: str, ours: Run, theirs: Run | None = None) -> Row:
    return {
        "case": case,
        "microtome, s": f"{ours.seconds:.3f}",
        "MB": megabytes(ours.peak_kib),
        "peer, s": f"{theirs.seconds:.2f}" if theirs else "",
        "times faster": f"{theirs.seconds / ours.seconds:.1f}" if theirs else "",
    }


def in_bulk(bench: Bench, data: str) -> Iterator[Row]:
    images = bench.images(data)
    model = train(bench, images)
    manifest = bench.write_csv(images)

    def one_round() -> Iterator[Run]:
        yield predict(model, manifest)
        yield peer("fisher", "encode", manifest).timed_inside()

    yield row(f"{data}, all", *bench.medians(one_round))
    starts = [predict(model, images[0]["image"]) for _ in range(STARTS)]
    yield row(f"{data}, one", sorted(starts, key=lambda run: run.seconds)[STARTS // 2])


def prediction(bench: Bench) -> Iterator[Row]:
    """`predict` with a Fisher model, as a whole process, against the peer's encoding alone."""
    for data in filter(bench.wants, MANIFESTS):
        yield from in_bulk(bench, data)


def slide(bench: Bench) -> Iterator[Row]:
    """`predict` on UCSB's images, and on a JPEG-compressed pyramid that is a mosaic of them."""
    images = bench.images("ucsb")
    model, manifest = train(bench, images), bench.write_csv(images)
    mosaic = bench.new_folder() / "slide.tif"
    measure([sys.executable, "-P", "-m", "bench.mosaic", manifest, SLIDE_SIDE, mosaic])
    for case, data, pixels in [
        ("images", manifest, len(images) * 896 * 768),
        ("slide", mosaic, SLIDE_SIDE**2),
    ]:
        run = predict(model, data)
        yield {
            "case": case,
            "megapixels": f"{pixels / 1e6:.0f}",
            "s": f"{run.seconds:.1f}",
            "megapixels a second": f"{pixels / 1e6 / run.seconds:.1f}",
            "MB": megabytes(run.peak_kib),
        }


def table(bench: Bench) -> Iterator[Row]:
    """`check` on a table of 100 MB, as a whole process, against pandas.read_csv alone."""
    path = bench.new_folder() / "table.csv"
    values = np.random.default_rng(0).normal(size=TABLE_SHAPE)
    values[:, 0] = values[:, 0] > 0
    names = ["label", *(f"x{column}" for column in range(1, TABLE_SHAPE[1]))]
    np.savetxt(path, values, "%.6f", ",", header=",".join(names), comments="")

    def one_round() -> Iterator[Run]:
        yield measure(["microtome", "check", bench.pipeline("knn"), path])
        yield peer("read_table", path).timed_inside()

    yield row(f"{path.stat().st_size / 1e6:.0f} MB", *bench.medians(one_round))
