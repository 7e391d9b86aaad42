"""What variants save by sharing work, and runs by sharing the cache."""

from collections.abc import Iterator
from pathlib import Path

from bench.harness import ENCODER, LINEAR_SVM, PIPELINES, Bench, Row, Run

REDUCERS: dict[str, list[object]] = {"plain": [], "pca": ["pca"], "lda": ["lda"]}
CLASSIFIERS = {
    "linear": LINEAR_SVM,
    "rbf": {"svm": {"kernel": "rbf"}},
    "1-nn": {"knn": {"k": 1}},
    "5-nn": {"knn": {"k": 5}},
}
TWELVE = {
    f"{reducer} {classifier}": [*steps, last]
    for reducer, steps in REDUCERS.items()
    for classifier, last in CLASSIFIERS.items()
}
THIRTEEN = TWELVE | {"polynomial": [{"svm": {"kernel": "polynomial"}}]}


def row(case: str, seconds: float, baseline: str, baseline_seconds: float) -> Row:
    return {
        "case": case,
        "s": f"{seconds:.2f}",
        "against": baseline,
        "its s": f"{baseline_seconds:.2f}",
        "ratio": f"{seconds / baseline_seconds:.2f}",
    }


def kather(bench: Bench) -> Iterator[Row]:
    manifest = bench.write_csv(bench.images("kather"))

    def run_ending(last: object, cache: Path | None = None) -> Run:
        return bench.microtome(bench.pipeline("dsift", *ENCODER, last), manifest, cache=cache)

    def one_round() -> Iterator[Run]:
        yield run_ending(LINEAR_SVM)
        yield run_ending({"compare": TWELVE})
        cache = bench.new_folder() / "cache"
        for variants in (TWELVE, TWELVE, THIRTEEN):
            yield run_ending({"compare": variants}, cache)

    one, twelve, first, second, added = (run.seconds for run in bench.medians(one_round))
    yield row("kather, 12 variants that differ after fisher", twelve, "one variant", one)
    yield row("the same, filling the cache", first, "no cache", twelve)
    yield row("the same again", second, "filling the cache", first)
    yield row("with a 13th variant", added, "filling the cache", first)


def ucsb(bench: Bench) -> Row:
    manifest = bench.write_csv(bench.images("ucsb"))
    pipelines = [PIPELINES / "fisher-paper" / "reducers.yaml"]
    pipelines += [bench.pipeline(name, *ENCODER, LINEAR_SVM) for name in ("dsift", "dbn")]
    whole, *singles = bench.medians(lambda: (bench.microtome(p, manifest) for p in pipelines))
    return row(
        "ucsb, pipelines/fisher-paper/reducers.yaml",
        whole.seconds,
        "dsift and dbn, once each",
        sum(single.seconds for single in singles),
    )


def run(bench: Bench) -> Iterator[Row]:
    """Whole runs of 4 folds, without the cache except where it is named."""
    if bench.wants("kather"):
        yield from kather(bench)
    if bench.wants("ucsb"):
        yield ucsb(bench)
