"""scikit-learn, or with `intel` its extension, on a table whose column `part` holds the split.

Usage: tabular.py JOB TABLE sklearn|intel. Reading the table is not timed.
"""

import csv
import json
import os
import sys
import time
from pathlib import Path
from typing import Any

import numpy as np

job, path, engine = sys.argv[1:]
if engine == "intel":
    from sklearnex import patch_sklearn

    patch_sklearn(verbose=False)

from joblib import Parallel, delayed  # noqa: E402
from sklearn.ensemble import RandomForestClassifier  # noqa: E402
from sklearn.feature_selection import SequentialFeatureSelector, f_classif  # noqa: E402
from sklearn.neighbors import KNeighborsClassifier  # noqa: E402
from sklearn.svm import SVC  # noqa: E402

CORES = len(os.sched_getaffinity(0))
# The extension runs its own threads.
WORKERS = 1 if engine == "intel" else CORES
SFS_FEATURES = 20

with Path(path).open(newline="", encoding="utf-8") as file:
    _, *rows = csv.reader(file)
parts = np.array([row[0] for row in rows])
labels = np.unique([row[1] for row in rows], return_inverse=True)[1]
values: Any = np.array([row[2:] for row in rows], dtype=np.float32)
train, validation, test = (np.flatnonzero(parts == p) for p in ("train", "validation", "test"))
values = (values - values[train].mean(0)) / np.maximum(values[train].std(0), 1e-12)


def score(model: Any, on: Any, columns: Any = slice(None)) -> float:
    model.fit(values[train][:, columns], labels[train])
    return float(model.score(values[on][:, columns], labels[on]))


def machine() -> Any:
    return SVC(C=10, gamma="auto", cache_size=1000)


def svm() -> float:
    return score(machine(), test)


def curve() -> float:
    order = np.argsort(-np.nan_to_num(f_classif(values[train], labels[train])[0]))
    tops = [order[:count] for count in range(1, len(order) + 1)]
    trials = (delayed(score)(machine(), validation, top) for top in tops)
    scores = Parallel(WORKERS, prefer="threads")(trials)
    return score(machine(), test, tops[int(np.argmax(scores))])


def sfs() -> float:
    search = SequentialFeatureSelector(
        KNeighborsClassifier(5, n_jobs=CORES),
        n_features_to_select=SFS_FEATURES,
        cv=[(train, validation), (validation, train)],
    )
    return score(KNeighborsClassifier(5), test, search.fit(values, labels).get_support())


def forest() -> float:
    return score(RandomForestClassifier(500, n_jobs=CORES, random_state=0), test)


started = time.perf_counter()
accuracy = {"svm": svm, "curve": curve, "sfs": sfs, "forest": forest}[job]()
print(json.dumps({"accuracy": accuracy, "seconds": time.perf_counter() - started}))
