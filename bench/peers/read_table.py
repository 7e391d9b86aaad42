"""Usage: python -m bench.peers.read_table TABLE"""

import importlib
import json
import sys
import time

pandas = importlib.import_module("pandas")

started = time.perf_counter()
pandas.read_csv(sys.argv[1])
print(json.dumps({"seconds": time.perf_counter() - started}))
