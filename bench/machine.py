"""What the figures were measured on, and how to hold both sides to AVX2."""

import os
import platform
import re
import subprocess
import sys
from importlib.metadata import version
from pathlib import Path
from typing import Any

import numpy as np

CORES = len(os.sched_getaffinity(0))


def processor() -> str:
    found = re.search(r"^model name\s*: (.*)", Path("/proc/cpuinfo").read_text(), re.MULTILINE)
    return found[1] if found else platform.machine()


def openblas_kernel(*command: str) -> str:
    """The kernel that OpenBLAS announces as the command loads it."""
    verbose = os.environ | {"OPENBLAS_VERBOSE": "2"}
    done = subprocess.run(command, env=verbose, capture_output=True, text=True, check=True)
    found = re.search(r"^Core: (\w+)", done.stderr, re.MULTILINE)
    return found[1] if found else "unknown"


def numpy_extensions() -> list[str]:
    """The optional instruction sets that NumPy uses on this processor."""
    show_config: Any = np.show_config  # the type stubs of NumPy 1 lack `mode`
    return list(show_config(mode="dicts")["SIMD Extensions"].get("found", []))


def avx2_environment() -> dict[str, str] | None:
    """Holds microtome, OpenBLAS and NumPy to AVX2; None where there is nothing wider."""
    wider = [name for name in numpy_extensions() if name.startswith(("AVX512", "X86_V4"))]
    if not wider:
        return None
    return {
        "MICROTOME_CPU": "avx2",
        "OPENBLAS_CORETYPE": "Haswell",
        "NPY_DISABLE_CPU_FEATURES": " ".join(wider),
    }


def describe(rounds: int) -> str:
    ours = openblas_kernel("microtome", "nodes")
    theirs = openblas_kernel(sys.executable, "-c", "import numpy")
    return (
        f"- Processor: {processor()}, {CORES} cores\n"
        f"- OpenBLAS kernel: {ours} in microtome, {theirs} in the peers\n"
        f"- Peers: Python {platform.python_version()}, NumPy {version('numpy')}, "
        f"scikit-learn {version('scikit-learn')}\n"
        f"- Rounds: {rounds}, alternating; each time is the median\n"
        "- Memory is the peak of one process, in MB; a peer runs one for each core"
    )
