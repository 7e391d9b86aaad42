"""A score for each column: `command: {program: [python3, rank.py], gives: scores}`.

The score is the variance of the class medians, against that of the column.
"""

import sys

import numpy as np


def main() -> None:
    table = np.loadtxt(sys.stdin, delimiter=",", skiprows=1, ndmin=2)
    labels, columns = table[:, 0], table[:, 2:]
    medians = np.array([np.median(columns[labels == label], axis=0) for label in np.unique(labels)])
    print(*(medians.var(axis=0) / (columns.var(axis=0) + 1e-30)))


if __name__ == "__main__":
    main()
