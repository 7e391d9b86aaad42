"""The HEp-2 paper's features, and its whole first protocol."""

from collections.abc import Iterator
from pathlib import Path

import numpy as np

from bench.harness import PIPELINES, Bench, Row, Run, megabytes, peer, spread

CELLS = {"class-specific": 4000, "texture": 1000}


def race(bench: Bench, node: str) -> Row:
    manifest = bench.write_csv(spread(bench.images("hep2"), CELLS[node]))
    our_file, their_file = (bench.new_folder() / "features.npy" for _ in range(2))

    def one_round() -> Iterator[Run]:
        our_file.unlink(missing_ok=True)
        yield bench.features([node], manifest, our_file)
        yield peer("cell_features", node, manifest, their_file).timed_inside()

    ours, theirs = bench.medians(one_round)
    expected = np.load(their_file)
    agree = abs(np.load(our_file) - expected) <= 1e-3 * expected.std(0)
    return {
        "case": f"{node}, {len(expected):,} cells",
        "microtome, s": f"{ours.seconds:.2f}",
        "scikit-image, s": f"{theirs.seconds:.1f}",
        "times faster": f"{theirs.seconds / ours.seconds:.0f}",
        "values within 0.001 deviations, %": f"{100 * agree.mean():.2f}",
    }


def features(bench: Bench) -> Iterator[Row]:
    """`microtome features` as a whole process, against the same features in scikit-image."""
    for node in filter(bench.wants, CELLS):
        yield race(bench, node)


def protocol_row(bench: Bench, node: str, manifest: Path) -> Row:
    pipeline = bench.new_folder() / "protocol.yaml"
    text = (PIPELINES / "hep2-paper" / "protocol-1.yaml").read_text()
    pipeline.write_text(text.replace("- class-specific", f"- {node}"))
    (run,) = bench.medians(lambda: [bench.microtome(pipeline, manifest, folds=None)])
    return {"case": node, "s": f"{run.seconds:.0f}", "MB": megabytes(run.peak_kib)}


def protocol(bench: Bench) -> Iterator[Row]:
    """pipelines/hep2-paper/protocol-1.yaml: from the images to the report, in four trials."""
    for node in filter(bench.wants, CELLS):
        yield protocol_row(bench, node, bench.write_csv(bench.images("hep2")))
