"""Classifiers and selectors on tables, against scikit-learn, its Intel extension and ranger."""

import os
import random
from collections.abc import Iterator
from pathlib import Path

from bench.harness import Bench, PeerRun, Row, Run, measure, peer, percent, read_rows

RBF = {"svm": {"kernel": "rbf"}}
JOBS: dict[str, tuple[list[object], list[str]]] = {
    "svm": ([RBF], ["sklearn", "intel"]),
    "curve": (["anova", RBF], ["sklearn", "intel"]),
    "sfs": ([{"sfs": {"keep": 20}}, "knn"], ["sklearn", "intel"]),
    "forest": (["forest"], ["sklearn"]),
    "importance": ([{"forest-importance": {"keep": 1}}, "knn"], ["ranger"]),
}
RANGER = Path(__file__).resolve().parent.parent / "peers" / "ranger.R"


def read_table(bench: Bench, name: str) -> list[Row]:
    if name != "hep2":
        return read_rows(bench.data / "tables" / f"{name}.csv")
    path = bench.new_folder() / "cells.csv"
    bench.features(["class-specific"], bench.write_csv(bench.images(name)), path)
    return [{key: row[key] for key in row if key != "id"} for row in read_rows(path)]


def draw_parts(rows: list[Row], tested: Row) -> list[str]:
    """The test rows of microtome's split, and a stratified 4 to 3 cut of the others."""
    rest = [index for index in range(len(rows)) if str(index + 1) not in tested]
    random.Random(0).shuffle(rest)
    rest.sort(key=lambda index: rows[index]["label"])
    parts = {index: "validation" if place % 7 % 2 else "train" for place, index in enumerate(rest)}
    return [parts.get(index, "test") for index in range(len(rows))]


def run_peer(job: str, engine: str, table: Path) -> PeerRun:
    if engine != "ranger":
        cores = str(len(os.sched_getaffinity(0)))
        return peer("tabular", job, table, engine, environment={"OMP_NUM_THREADS": cores})
    run = measure(["Rscript", RANGER, table])
    return PeerRun(run.seconds, run.peak_kib, run.printed)


def race(bench: Bench, job: str, name: str, rows: list[Row]) -> Iterator[Row]:
    """A search needs microtome's own validation share; other jobs get the peer's very rows."""
    steps, engines = JOBS[job]
    pipeline, table = bench.pipeline(*steps), bench.write_csv(rows)
    options = ["--set", "evaluate.metric=accuracy", "--set", "evaluate.split=[40,30,30]"]
    drawn = bench.microtome(bench.pipeline("knn"), table, *options, folds=None)
    parted = list(zip(draw_parts(rows, drawn.folds()), rows, strict=True))
    their_table = bench.write_csv([{"part": part} | row for part, row in parted])
    if job not in ("curve", "sfs"):
        table, test = (
            bench.write_csv([row for part, row in parted if part == wanted])
            for wanted in ("train", "test")
        )
        options[-1] = f"evaluate.test={test}"

    def one_round() -> Iterator[Run]:
        yield bench.microtome(pipeline, table, *options, folds=None)
        yield measure(["microtome", "check", pipeline, table, *options])
        yield from (run_peer(job, engine, their_table).timed_inside() for engine in engines)

    ours, reading, *peers = bench.medians(one_round)
    seconds = ours.seconds - reading.seconds
    scored = ours
    if job == "importance":
        scored = bench.microtome(bench.pipeline("forest"), table, *options, folds=None)
    for engine, theirs in zip(engines, peers, strict=True):
        both = f"{percent(scored.scores()['accuracy'])} / {percent(theirs.result('accuracy'))}"
        yield {
            "case": f"{job} {name}",
            "peer": engine,
            "microtome, s": f"{seconds:.3f}",
            "whole process, s": f"{ours.seconds:.3f}",
            "peer, s": f"{theirs.seconds:.3f}",
            "times faster": f"{theirs.seconds / seconds:.1f}",
            "accuracy, % (microtome / peer)": both,
        }


def run(bench: Bench) -> Iterator[Row]:
    """One 40/30/30 split. Neither side counts starting up or reading the table."""
    for name in ("hep2", "isolet", "madelon"):
        jobs = [job for job in JOBS if bench.wants(f"{job} {name}")]
        rows = read_table(bench, name) if jobs else []
        for job in jobs:
            yield from race(bench, job, name, rows)
