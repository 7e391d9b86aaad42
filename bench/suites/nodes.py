"""Single nodes, timed from inside a run, against their counterparts in scikit-learn."""

from collections.abc import Callable, Iterator, Sequence
from functools import partial

from bench.harness import (
    ENCODER,
    LINEAR_SVM,
    WIDE_ENCODER,
    Bench,
    OurRun,
    Row,
    Run,
    peer,
    spread,
)

SAMPLE = 64_000
WORDS = 1024
KMEANS_ITERATIONS = 10  # as many as bow makes
BOW_STEP = 4
PATCHES = 100_000
EPOCHS = 20
PCA_DIMS = 64


def on_one_thread(bench: Bench, images: Sequence[Row], *steps: object, folds: int) -> OurRun:
    pipeline = bench.pipeline(*steps, LINEAR_SVM)
    return bench.microtome(pipeline, bench.write_csv(images), "--jobs", 1, folds=folds)


def row(work: str, ours: float, theirs: float | None = None) -> Row:
    return {
        "work": work,
        "microtome, s": f"{ours:.3f}",
        "scikit-learn, s": f"{theirs:.3f}" if theirs else "",
        "times faster": f"{theirs / ours:.1f}" if theirs else "",
    }


def race(
    bench: Bench,
    images: Sequence[Row],
    steps: Sequence[object],
    node: str,
    arguments: Sequence[object],
    phases: Sequence[str] = ("fit", "apply"),
    folds: int = 2,
) -> Row:
    def one_round() -> Iterator[Run]:
        ours = on_one_thread(bench, images, *steps, folds=folds)
        yield Run(ours.seconds_a_fold(node, *phases), ours.peak_kib, "")
        theirs = peer("nodes", node, bench.with_folds_of(ours, images), *arguments)
        yield Run(theirs.result("seconds"), theirs.peak_kib, theirs.result("work"))

    ours, theirs = bench.medians(one_round)
    return row(theirs.printed, ours.seconds, theirs.seconds)


def dbn(bench: Bench) -> Row:
    steps = [{"dbn": {"patches": PATCHES, "epochs": EPOCHS}}, {"bow": {"words": 8}}]
    return race(bench, bench.images("kather"), steps, "dbn", [PATCHES, EPOCHS], phases=["fit"])


def bow(bench: Bench) -> Row:
    settings = {"words": WORDS, "sample": SAMPLE}
    steps = [{"dsift": {"step": BOW_STEP}}, {"bow": settings}]
    arguments = [BOW_STEP, WORDS, SAMPLE, KMEANS_ITERATIONS]
    return race(bench, bench.images("kather"), steps, "bow", arguments)


def reducer(bench: Bench, node: str, data: str, count: int) -> Row:
    images = spread(bench.images(data), count)
    vectors = bench.new_folder() / "vectors.npy"
    bench.features(["dsift", WIDE_ENCODER], bench.write_csv(images), vectors)
    dims = min(PCA_DIMS, len(images) // 2)
    steps = ["dsift", WIDE_ENCODER, {"pca": {"dims": dims}} if node == "pca" else node]
    return race(bench, images, steps, node, [vectors, dims], folds=4)


def ddr(bench: Bench, images: Sequence[Row], settings: dict[str, int], folds: int) -> Row:
    def one_round() -> Iterator[Run]:
        run = on_one_thread(bench, images, "dsift", *ENCODER, {"ddr": settings}, folds=folds)
        yield Run(run.seconds_a_fold("ddr", "fit"), run.peak_kib, "")

    (fit,) = bench.medians(one_round)
    rows = len(images) * (folds - 1) // folds
    return row(f"fit on {rows:,} x 8,192, to {settings['dims']}", fit.seconds)


def ddr_on_ucsb(bench: Bench) -> Row:
    images = bench.images("ucsb")
    return ddr(bench, images, {"dims": len(images) // 2}, folds=4)


def ddr_at_iicbu_size(bench: Bench) -> Row:
    """HEp-2 cells stand in for the paper's lymphoma set: 374 training images of three classes."""
    cells = bench.images("hep2")
    classes = sorted({cell["label"] for cell in cells})[:3]
    images = spread([cell for cell in cells if cell["label"] in classes], 2 * 374)
    return ddr(bench, images, {"dims": len(images) // 8, "percentile": 60}, folds=2)


CASES: dict[str, Callable[[Bench], Row]] = {
    "dbn": dbn,
    "bow": bow,
    "pca small": partial(reducer, node="pca", data="kather", count=320),
    "pca large": partial(reducer, node="pca", data="hep2", count=4000),
    "lda small": partial(reducer, node="lda", data="kather", count=320),
    "lda large": partial(reducer, node="lda", data="hep2", count=4000),
    "ddr ucsb": ddr_on_ucsb,
    "ddr 374": ddr_at_iicbu_size,
}


def run(bench: Bench) -> Iterator[Row]:
    """One fold's work on one thread; reading images and extracting descriptors is not timed."""
    for case in filter(bench.wants, CASES):
        yield {"case": case} | CASES[case](bench)
