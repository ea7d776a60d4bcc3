"""Python for a browser: Pyodide, NumPy and this package, in one file beside an export."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Runtime:
    name: str  # from its contents, so that exports can share it and browsers can keep it
    data: bytes
