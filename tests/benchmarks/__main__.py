"""`make bench`, or `make bench ONLY="clicks models"`. docs/performance.md gives the methods."""

import sys
from importlib import import_module

for name in sys.argv[1:] or ["clicks", "opening", "exporting", "classroom", "visits", "models"]:
    print(f"\n{name}", flush=True)
    import_module(f"tests.benchmarks.{name}").main()
