"""A nested grid search for an RBF SVM in scikit-learn.

Usage: python -m bench.peers.grid_search TABLE INNER_FOLDS GRID_AS_JSON

The table has the columns label and fold; the others are features.
"""

import json
import sys
from pathlib import Path

import numpy as np
from sklearn.model_selection import GridSearchCV, StratifiedKFold
from sklearn.preprocessing import StandardScaler
from sklearn.svm import SVC

from bench.harness import read_rows
from bench.machine import CORES
from bench.peers import Array, common


def predict(train: Array, test: Array) -> Array:
    # Scaled once for each outer fold, as microtome does.
    scaled = StandardScaler().fit(features[train]).transform(features)
    search = GridSearchCV(
        SVC(class_weight="balanced", cache_size=1000),
        json.loads(grid),
        scoring="balanced_accuracy",
        cv=StratifiedKFold(int(inner_folds), shuffle=True, random_state=0),
        n_jobs=CORES,
    )
    return np.asarray(
        search.fit(scaled[train], common.labels_of(rows)[train]).predict(scaled[test])
    )


table, inner_folds, grid = sys.argv[1:]
rows = read_rows(Path(table))
columns = [name for name in rows[0] if name not in ("label", "fold")]
features = np.array([[float(row[name]) for name in columns] for row in rows])
common.print_scores(rows, [predict(train, test) for train, test in common.splits_of(rows)])
