"""Where the lesson's prose, styles, scripts and data are."""

from pathlib import Path

PACKAGE = Path(__file__).parent.parent
# A wheel carries assets/ inside the package; a checkout keeps it beside the package.
ASSETS = PACKAGE / "assets" if (PACKAGE / "assets").is_dir() else PACKAGE.parent / "assets"


def asset(name: str) -> str:
    return (ASSETS / name).read_text(encoding="utf-8")
