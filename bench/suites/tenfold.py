"""Default settings at ten times the usual size."""

from collections.abc import Iterator
from pathlib import Path

import numpy as np
from PIL import Image

from bench.harness import PIPELINES, Bench, Row, megabytes, spread
from bench.suites.everywhere import write_table

ON_TABLES: dict[str, list[object]] = {
    "linear svm": ["svm"],
    "rbf svm": [{"svm": {"kernel": "rbf"}}],
    "anova, knn": [{"anova": {"keep": 13}}, "knn"],
    "pca, svm": ["pca", "svm"],
}
# Rows, columns and classes: the usual size, and ten times that.
SHAPES = {
    "tall": [(13_600, 128, 6), (136_000, 128, 6)],
    "wide": [(200, 10_000, 2), (200, 100_000, 2)],
}


def compare_costs(bench: Bench, variants: int) -> Path:
    costs = [round(0.01 * (1 + index), 2) for index in range(variants)]
    return bench.pipeline({"svm": {"cost": {"compare": costs}}})


def multiply_cells(bench: Bench, copies: int) -> Path:
    """Each copy of a cell has its own brightness, since identical ones would share work."""
    folder, rows = bench.new_folder(), []
    for index, row in enumerate(spread(bench.images("hep2"), 13_600)):
        pixels = np.asarray(Image.open(row["image"]).convert("L"))
        for copy in range(copies):
            path = folder / f"{index}-{copy}.tif"
            Image.fromarray((pixels * (1 - copy / 25)).astype(np.uint8)).save(path)
            rows.append(row | {"image": str(path), "group": str(index)})
    return bench.write_csv(rows)


def time_case(bench: Bench, case: str, usual: tuple[Path, Path], large: tuple[Path, Path]) -> Row:
    runs = [bench.microtome(pipeline, data) for pipeline, data in (usual, large)]
    return {
        "case": case,
        "s (usual / tenfold)": " / ".join(f"{run.seconds:.1f}" for run in runs),
        "MB (usual / tenfold)": " / ".join(megabytes(run.peak_kib) for run in runs),
    }


def run(bench: Bench) -> Iterator[Row]:
    """`run` with 4 folds: 13,600 or 136,000 rows and cells, 10,000 or 100,000 columns."""
    for shape, sizes in SHAPES.items():
        cases = {f"{shape}: {name}": steps for name, steps in ON_TABLES.items()}
        wanted = list(filter(bench.wants, cases))
        tables = [write_table(bench, *size) for size in sizes if wanted]
        for case in wanted:
            pipeline = bench.pipeline(*cases[case])
            yield time_case(bench, case, (pipeline, tables[0]), (pipeline, tables[1]))
    if bench.wants("variants"):
        table = write_table(bench, 500, 30, 3)
        yield time_case(
            bench,
            "100 or 1,000 variants",
            (compare_costs(bench, 100), table),
            (compare_costs(bench, 1000), table),
        )
    if bench.wants("cells"):
        fisher = PIPELINES / "fisher.yaml"
        yield time_case(
            bench,
            "cells: fisher.yaml",
            (fisher, multiply_cells(bench, 1)),
            (fisher, multiply_cells(bench, 10)),
        )
