"""Where the lesson's prose, styles, scripts and data are."""

from pathlib import Path

_PACKAGE = Path(__file__).parent
# A wheel carries assets/ inside the package; a checkout keeps it beside the package.
ASSETS = _PACKAGE / "assets" if (_PACKAGE / "assets").is_dir() else _PACKAGE.parent / "assets"


def asset(name: str) -> str:
    return (ASSETS / name).read_text(encoding="utf-8")
