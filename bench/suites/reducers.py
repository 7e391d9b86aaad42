"""The reducers at the size of the largest data set."""

from collections.abc import Iterator

from bench.harness import LINEAR_SVM, WIDE_ENCODER, Bench, Row, megabytes, percent


def measure(bench: Bench, reducer: str) -> Row:
    manifest = bench.write_csv(bench.images("hep2"))
    steps = [] if reducer == "none" else [reducer]
    pipeline = bench.pipeline("dsift", WIDE_ENCODER, *steps, LINEAR_SVM)
    (ours,) = bench.medians(lambda: [bench.microtome(pipeline, manifest)])
    return {
        "reducer": reducer,
        "whole run, s": f"{ours.seconds:.1f}",
        "one fit, s": f"{ours.seconds_a_fold(reducer, 'fit'):.1f}" if steps else "",
        "MB": megabytes(ours.peak_kib),
        "columns": ours.scores()["features"],
        "mean class accuracy, %": percent(ours.scores()["mean_class_accuracy"]),
    }


def run(bench: Bench) -> Iterator[Row]:
    """Each reducer with its defaults on all of HEp-2: Fisher vectors of 8,192 values, 4 folds."""
    for reducer in filter(bench.wants, ("none", "pca", "lda", "gda", "ddr")):
        yield measure(bench, reducer)
