"""The other tools, each a program that prints one line of JSON."""

from typing import Any

from numpy.typing import NDArray

Array = NDArray[Any]
