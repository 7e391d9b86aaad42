"""Every node through every command, on generated inputs that nothing was tuned to."""

import subprocess
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from PIL import Image

from bench import machine
from bench.harness import Bench, Row, Run, measure, megabytes, peer
from bench.peers import every_encoder
from bench.peers.every_node import IMAGE_JOBS, TABLE_JOBS

KEEP = 13
SIFT = {"dsift": {"bins": list(every_encoder.BINS), "step": every_encoder.STEP}}
# After a node that gives vectors, or none.
LAST = "knn"

# Rows, columns and classes; images, width, height and whether in 8-bit colour or 16-bit grey.
TABLES = {"small": (150, 23, 3), "tall": (9000, 37, 11), "wide": (90, 9001, 2)}
IMAGES = {"small": (40, 97, 61, False), "large": (24, 1100, 730, True)}

ON_IMAGES: dict[str, list[object]] = {
    "channel": [{"channel": {"name": "green"}}, "intensity"],
    "resize": [{"resize": {"scale": 0.37}}, "intensity"],
    "stain": ["stain", "intensity"],
    "augment": [{"augment": {"gamma": 0.3}}, "intensity"],
    "intensity": ["intensity"],
    "lbp": ["lbp"],
    "class-specific": ["class-specific"],
    "texture": ["texture"],
    "dsift": [SIFT, "pool"],
    "patches": ["patches", "pool"],
    "pool": ["patches", {"pool": {"statistics": ["mean", "max"]}}],
    "dbn": [{"dbn": {"patches": 20000, "epochs": 5}}, "pool"],
    "fisher": [
        SIFT,
        {"pca": {"dims": every_encoder.DIMS}},
        {"fisher": {"modes": every_encoder.MODES}},
    ],
    "vlad": [SIFT, {"vlad": {"words": every_encoder.MODES}}],
    "bow": [SIFT, {"bow": {"words": every_encoder.BOW_WORDS}}],
}
# They need inputs of their own, and do no work themselves.
NOT_TIMED = {"command", "precomputed"}


@dataclass(frozen=True)
class Case:
    node: str
    kind: str
    size: str
    data: Path

    def steps(self) -> list[object]:
        if self.node in ON_IMAGES:
            return [*ON_IMAGES[self.node], LAST]
        if self.kind == "classifier":
            return [self.node]
        return [{self.node: {"keep": KEEP}} if self.kind == "selector" else self.node, LAST]


def list_nodes() -> Iterator[tuple[str, str]]:
    kind = ""
    for line in subprocess.check_output(["microtome", "nodes"], text=True).splitlines():
        if line.startswith("  ") and line.split()[0] not in NOT_TIMED:
            yield line.split()[0], kind
        elif line.isalpha():
            kind = line[:-1]


def write_table(bench: Bench, rows: int, columns: int, classes: int) -> Path:
    random = np.random.default_rng(0)
    labels = np.arange(rows) % classes
    values = random.normal(size=(rows, columns))
    values[:, :KEEP] += random.normal(size=(classes, KEEP))[labels]
    path = bench.new_folder() / "table.csv"
    header = ",".join(["label", "fold", *(f"x{column}" for column in range(columns))])
    table = np.column_stack([labels, np.arange(rows) // classes % 4, values])
    np.savetxt(path, table, "%.6g", ",", header=header, comments="")
    return path


def write_images(bench: Bench, count: int, width: int, height: int, colour: bool) -> Path:
    """UCSB's pictures at another size."""
    folder, rows = bench.new_folder(), []
    for index, row in enumerate(bench.images("ucsb")[-count:]):
        picture = Image.open(row["image"]).convert("RGB" if colour else "L").resize((width, height))
        if not colour:
            picture = Image.fromarray(np.asarray(picture, np.uint16) * 13)
        picture.save(path := folder / f"{index}.tif")
        rows.append({"image": str(path), "label": str(index % 2), "fold": str(index // 2 % 4)})
    return bench.write_csv(rows)


def peer_of(node: str) -> str | None:
    if node in every_encoder.NODES:
        return "every_encoder"
    return "every_node" if node in TABLE_JOBS or node in IMAGE_JOBS else None


def time_case(bench: Bench, case: Case, environment: Mapping[str, str] | None) -> Row:
    def ours_by(*words: object) -> Run:
        return measure(["microtome", *words], environment)

    pipeline, folder = bench.pipeline(*case.steps()), bench.new_folder()
    common = [pipeline, case.data, "--no-cache", "--quiet", "--out"]
    runs: dict[str, Run | None] = {
        "run": ours_by("run", *common, folder / "results"),
        "train": ours_by("train", *common, folder / "model"),
        "predict": ours_by("predict", folder / "model", case.data, "--quiet"),
    }
    try:
        runs["features"] = ours_by("features", *common, folder / "features.npy")
    except ChildProcessError:  # it uses labels
        runs["features"] = None
    ours = runs["run"]
    assert ours is not None
    name = peer_of(case.node)
    try:
        theirs = peer(name, case.node, case.data, environment=environment) if name else None
    except ChildProcessError:
        theirs = None
    return (
        {"case": f"{case.node}, {case.size}"}
        | {f"{name}, s": f"{run.seconds:.2f}" if run else "" for name, run in runs.items()}
        | {
            "MB": megabytes(ours.peak_kib),
            "peer, s": f"{theirs.seconds:.2f}" if theirs else "failed" if name else "",
            "times faster": f"{theirs.seconds / ours.seconds:.1f}" if theirs else "",
            "less its imports": f"{theirs.result('seconds') / ours.seconds:.1f}" if theirs else "",
        }
    )


def run(bench: Bench, environment: Mapping[str, str] | None = None) -> Iterator[Row]:
    """Whole processes, with knn after the node; `run` and its Python peer on the same 4 folds."""
    tables = {size: write_table(bench, *shape) for size, shape in TABLES.items()}
    images = {size: write_images(bench, *shape) for size, shape in IMAGES.items()}
    for node, kind in list_nodes():
        for size, data in (images if node in ON_IMAGES else tables).items():
            needs_colour = node == "stain" and size == "small"
            if bench.wants(f"{node}, {size}") and not needs_colour:
                yield time_case(bench, Case(node, kind, size, data), environment)


def run_with_avx2(bench: Bench) -> Iterator[Row]:
    """As everywhere, with both sides held to AVX2."""
    yield from run(bench, machine.avx2_environment())
