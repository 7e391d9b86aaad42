"""Times the microtome on PATH against its peers, and prints a Markdown table for each suite."""

import argparse
import os
import sys
import tempfile
from collections.abc import Callable, Iterable
from pathlib import Path

from bench import machine
from bench.harness import Bench, Row
from bench.suites import (
    cells,
    everywhere,
    fisher,
    models,
    nodes,
    reducers,
    scaling,
    selection,
    sharing,
    tenfold,
    tuning,
)

SUITES: dict[str, Callable[[Bench], Iterable[Row]]] = {
    "fisher": fisher.against_numpy,
    "vlfeat": fisher.against_vlfeat,
    "scaling": scaling.threads,
    "memory": scaling.memory,
    "sharing": sharing.run,
    "tuning": tuning.run,
    "nodes": nodes.run,
    "reducers": reducers.run,
    "selection": selection.run,
    "features": cells.features,
    "protocol": cells.protocol,
    "predict": models.prediction,
    "slide": models.slide,
    "table": models.table,
    "everywhere": everywhere.run,
    "everywhere-avx2": everywhere.run_with_avx2,
    "tenfold": tenfold.run,
}

DATA_HELP = """holds ucsb/images.csv, hep2/cells.csv and kather/tiles.csv (manifests with the
columns image, label and, for hep2, mask), and tables/isolet.csv and tables/madelon.csv (label
first)"""


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser("bench/run", description=__doc__)
    parser.add_argument("data", type=Path, metavar="DATA_FOLDER", help=DATA_HELP)
    parser.add_argument(
        "suites", nargs="*", metavar="SUITE", help=f"{', '.join(SUITES)} (default: all)"
    )
    parser.add_argument(
        "--only", default="", metavar="TEXT", help="the cases with this in their name"
    )
    parser.add_argument(
        "--rounds", type=int, default=1, metavar="N", help="report the median of N (default: 1)"
    )
    arguments = parser.parse_intermixed_args()
    if not arguments.data.is_dir():
        parser.error(f"{arguments.data} is not a folder")
    if arguments.rounds < 1:
        parser.error("--rounds must be at least 1")
    for suite in arguments.suites:
        if suite not in SUITES:
            parser.error(f"there is no suite '{suite}'; choose from {', '.join(SUITES)}")
    return arguments


def print_table(title: str, about: str, rows: Iterable[Row]) -> None:
    """Prints each row as soon as it is measured."""
    for index, row in enumerate(rows):
        if index == 0:
            print(f"\n### {title}\n\n{about}\n")
            print("|", " | ".join(row), "|")
            print("|---|" + "--:|" * (len(row) - 1))
        print("|", " | ".join(row.values()), "|", flush=True)


def main() -> None:
    arguments = parse_arguments()
    # These would hold OpenBLAS below its best, and slow the peers most.
    for name in ("OPENBLAS_CORETYPE", "OPENBLAS_L2_SIZE", "MICROTOME_CPU"):
        os.environ.pop(name, None)
    # Peers run one process on each core, which is faster for them than a threaded BLAS.
    os.environ.update(OPENBLAS_NUM_THREADS="1", OMP_NUM_THREADS="1")

    print(machine.describe(arguments.rounds), flush=True)
    for name in arguments.suites or SUITES:
        with tempfile.TemporaryDirectory(prefix="microtome-bench-") as scratch:
            bench = Bench(arguments.data.resolve(), Path(scratch), arguments.only, arguments.rounds)
            print_table(name, SUITES[name].__doc__ or "", SUITES[name](bench))


if __name__ == "__main__":
    try:
        main()
    except OSError as error:
        sys.exit(f"bench/run: {error}")
