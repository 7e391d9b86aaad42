"""The main job: dense SIFT, Fisher vectors and a linear SVM."""

from collections.abc import Iterator, Mapping

from bench import machine
from bench.harness import MANIFESTS, PIPELINES, Bench, Row, Run, peer, race_row


def race(
    bench: Bench, case: str, data: str, engine: str, environment: Mapping[str, str] | None = None
) -> Row:
    images = bench.images(data)
    manifest = bench.write_csv(images)

    def one_round() -> Iterator[Run]:
        ours = bench.microtome(PIPELINES / "fisher.yaml", manifest, environment=environment)
        yield ours
        yield peer("fisher", engine, bench.with_folds_of(ours, images), environment=environment)

    return race_row(case, *bench.medians(one_round))


def against_numpy(bench: Bench) -> Iterator[Row]:
    """pipelines/fisher.yaml against VLFeat's dense SIFT and a NumPy encoder; the same 4 folds."""
    levels: dict[str, Mapping[str, str] | None] = {"native": {}, "avx2": machine.avx2_environment()}
    for level, environment in levels.items():
        for data in MANIFESTS:
            if environment is not None and bench.wants(case := f"{data} {level}"):
                yield race(bench, case, data, "numpy", environment)


def against_vlfeat(bench: Bench) -> Iterator[Row]:
    """pipelines/fisher.yaml against VLFeat throughout, on the same 4 folds."""
    for data in filter(bench.wants, MANIFESTS):
        yield race(bench, data, data, "vlfeat")
