"""Runs microtome and the peers as whole processes, and measures them."""

import csv
import json
import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from operator import attrgetter
from pathlib import Path
from typing import Any

PIPELINES = Path(__file__).resolve().parent.parent / "pipelines"
MANIFESTS = {"ucsb": "images.csv", "hep2": "cells.csv", "kather": "tiles.csv"}
FOLDS = 4

# Steps of a pipeline, with the paper's settings.
ENCODER: list[object] = [{"pca": {"dims": 64}}, {"fisher": {"modes": 64}}]
LINEAR_SVM = {"svm": {"kernel": "linear", "cost": 10}}
# As many columns as ENCODER gives, without a pca whose time would be added to a later one's.
WIDE_ENCODER = {"fisher": {"modes": 32}}

Row = dict[str, str]


def read_rows(path: Path) -> list[Row]:
    with path.open(newline="", encoding="utf-8-sig") as file:
        return list(csv.DictReader(file))


def megabytes(kibibytes: int) -> str:
    return f"{kibibytes * 1024 / 1e6:.0f}"


def percent(fraction: float | str) -> str:
    return f"{100 * float(fraction):.1f}"


@dataclass(frozen=True)
class Run:
    """A finished process."""

    seconds: float
    peak_kib: int
    printed: str


@dataclass(frozen=True)
class PeerRun(Run):
    def result(self, name: str) -> Any:
        return json.loads(self.printed)[name]

    def timed_inside(self) -> "PeerRun":
        """With the time that the peer itself reports."""
        return PeerRun(self.result("seconds"), self.peak_kib, self.printed)


@dataclass(frozen=True)
class OurRun(Run):
    out: Path

    def scores(self) -> Row:
        """Of the best variant."""
        return read_rows(self.out / "summary.csv")[0]

    def folds(self) -> Row:
        """The fold in which each sample was tested."""
        return {row["sample"]: row["fold"] for row in read_rows(self.out / "predictions.csv")}

    def timings(self) -> Any:
        return json.loads((self.out / "results.json").read_text())["run"]

    def seconds_a_fold(self, node: str, *phases: str) -> float:
        """The node's time in "fit" or "apply", for a pipeline that fits it once in each fold."""
        (found,) = (entry for entry in self.timings()["nodes"] if entry["name"] == node)
        return float(sum(found[f"{phase}_seconds"] for phase in phases) / found["fits"])


def measure(command: Sequence[object], environment: Mapping[str, str] | None = None) -> Run:
    words = [str(word) for word in command]
    # GNU time, because a direct child would inherit this process's peak memory.
    with tempfile.NamedTemporaryFile("r") as peak:
        started = time.perf_counter()
        done = subprocess.run(
            ["time", "--format=%M", f"--output={peak.name}", *words],
            env=os.environ | dict(environment or {}),
            capture_output=True,
            text=True,
        )
        seconds = time.perf_counter() - started
        if done.returncode:
            raise ChildProcessError(f"{' '.join(words)} failed:\n{done.stdout}{done.stderr}")
        return Run(seconds, int(peak.read()), done.stdout)


def peer(name: str, *arguments: object, environment: Mapping[str, str] | None = None) -> PeerRun:
    run = measure([sys.executable, "-P", "-m", f"bench.peers.{name}", *arguments], environment)
    return PeerRun(run.seconds, run.peak_kib, run.printed)


def race_row(name: str, ours: OurRun, theirs: PeerRun) -> Row:
    """Whole-process times beside the scores that show the work to be the same."""
    row = {
        "case": name,
        "microtome, s": f"{ours.seconds:.2f}",
        "peer, s": f"{theirs.seconds:.2f}",
        "times faster": f"{theirs.seconds / ours.seconds:.1f}",
    }
    for metric in ("accuracy", "mean_class_accuracy"):
        both = f"{percent(ours.scores()[metric])} / {percent(theirs.result(metric))}"
        row[f"{metric.replace('_', ' ')}, % (microtome / peer)"] = both
    row["MB (microtome / peer)"] = f"{megabytes(ours.peak_kib)} / {megabytes(theirs.peak_kib)}"
    return row


@dataclass(frozen=True)
class Bench:
    """What a suite works with."""

    data: Path
    scratch: Path
    only: str
    rounds: int

    def wants(self, case: str) -> bool:
        return self.only in case

    def new_folder(self) -> Path:
        return Path(tempfile.mkdtemp(dir=self.scratch))

    def images(self, name: str) -> list[Row]:
        """A data set's images with absolute paths, sorted as microtome sorts them. Groups are
        left out, so that splits are by sample, as in the papers."""
        folder = self.data / name
        rows = [
            {key: str(folder / row[key]) for key in ("image", "mask") if key in row}
            | {"label": row["label"]}
            for row in read_rows(folder / MANIFESTS[name])
        ]
        return sorted(rows, key=lambda row: row["image"])

    def write_csv(self, rows: Sequence[Row]) -> Path:
        path = self.new_folder() / "data.csv"
        with path.open("w", newline="", encoding="utf-8") as file:
            writer = csv.DictWriter(file, list(rows[0]))
            writer.writeheader()
            writer.writerows(rows)
        return path

    def with_folds_of(self, run: OurRun, images: Sequence[Row]) -> Path:
        """A manifest that gives a peer the folds that microtome drew."""
        folds = run.folds()
        return self.write_csv([row | {"fold": folds[row["image"]]} for row in images])

    def pipeline(self, *steps: object) -> Path:
        path = self.new_folder() / "pipeline.yaml"
        path.write_text(json.dumps({"pipeline": steps}))  # JSON is YAML
        return path

    def microtome(
        self,
        pipeline: Path,
        data: Path,
        *options: object,
        folds: int | None = FOLDS,
        cache: Path | None = None,
        environment: Mapping[str, str] | None = None,
    ) -> OurRun:
        out = self.new_folder() / "results"
        command = ["microtome", "run", pipeline, data, "--out", out, "--quiet", *options]
        if folds:
            command += ["--set", f"evaluate.folds={folds}", "--set", "evaluate.repeats=1"]
        command += ["--cache", cache] if cache else ["--no-cache"]
        run = measure(command, environment)
        return OurRun(run.seconds, run.peak_kib, run.printed, out)

    def features(self, steps: Sequence[object], data: Path, out: Path) -> Run:
        pipeline = self.pipeline(*steps)
        return measure(["microtome", "features", pipeline, data, "--no-cache", "--out", out])

    def medians(self, one_round: Callable[[], Iterable[Run]]) -> list[Any]:
        """Repeats a round of runs. Returns, for each run, its repeat with the median time."""
        rounds = [list(one_round()) for _ in range(self.rounds)]
        return [
            sorted(repeats, key=attrgetter("seconds"))[self.rounds // 2]
            for repeats in zip(*rounds, strict=True)
        ]


def spread(rows: Sequence[Row], count: int) -> list[Row]:
    """At most `count` rows, taken evenly, so that sorted classes keep their shares."""
    count = min(count, len(rows))
    return [rows[index * len(rows) // count] for index in range(count)]
