"""`make bench`, or `make bench ONLY="clicks models"`. docs/performance.md gives the methods."""

import sys
import time
from importlib import import_module
from pathlib import Path

# A part is a module of this folder that has a main().
PARTS = sorted(
    path.stem
    for path in Path(__file__).parent.glob("*.py")
    if "\ndef main():" in path.read_text(encoding="utf-8")
)

if unknown := set(sys.argv[1:]) - set(PARTS):
    sys.exit(f"There is no benchmark {', '.join(unknown)}. Use any of: {', '.join(PARTS)}.")
for name in sys.argv[1:] or PARTS:
    print(f"\n{name}", flush=True)
    start = time.monotonic()
    import_module(f"tests.benchmarks.{name}").main()
    print(f"  ({name} took {time.monotonic() - start:.0f} s)", flush=True)
