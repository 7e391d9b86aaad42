"""A nested search for an RBF SVM's cost and gamma."""

import json
from collections.abc import Iterator

from bench.harness import Bench, Row, Run, peer, race_row, read_rows

INNER_FOLDS = 3
COSTS = [0.1, 1, 10, 100, 1000]
GAMMAS_TIMES_COLUMNS = [1 / 16, 1 / 4, 1, 4, 16]


def race(bench: Bench, name: str) -> Row:
    rows = read_rows(bench.data / "tables" / f"{name}.csv")
    columns = len(rows[0]) - 1
    gammas = [factor / columns for factor in GAMMAS_TIMES_COLUMNS]
    svm = {"kernel": "rbf", "cost": {"tune": COSTS}, "gamma": {"tune": gammas}}
    pipeline = bench.pipeline({"svm": svm})
    table = bench.write_csv([{"id": f"r{index}"} | row for index, row in enumerate(rows)])

    def one_round() -> Iterator[Run]:
        ours = bench.microtome(pipeline, table, "--set", f"evaluate.validation={INNER_FOLDS}")
        yield ours
        folds = ours.folds()
        folded = bench.write_csv([{"fold": folds[f"r{i}"]} | row for i, row in enumerate(rows)])
        yield peer("grid_search", folded, INNER_FOLDS, json.dumps({"C": COSTS, "gamma": gammas}))

    return race_row(name, *bench.medians(one_round))


def run(bench: Bench) -> Iterator[Row]:
    """5 costs x 5 gammas on 3 inner folds of the same 4 outer ones, against GridSearchCV."""
    for name in filter(bench.wants, ("isolet", "madelon")):
        yield race(bench, name)
