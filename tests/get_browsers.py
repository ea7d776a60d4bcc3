"""Make sure that the browser tests have Chromium, Firefox and rsvg-convert."""

import os
import shutil
import subprocess
import sys

from tests.servers import system_chromium


def missing():
    """By Debian's names."""
    found = {
        "chromium-headless-shell": system_chromium(),
        "firefox-esr": shutil.which("firefox-esr") or shutil.which("firefox"),
        "librsvg2-bin": shutil.which("rsvg-convert"),
    }
    return [package for package, program in found.items() if not program]


if __name__ == "__main__":
    if missing() and shutil.which("apt-get") and os.geteuid() == 0:
        subprocess.run(
            f"apt-get update -q && apt-get install -qy {' '.join(missing())}", shell=True
        )
    if not system_chromium():
        subprocess.run([sys.executable, "-m", "playwright", "install", "chromium"], check=True)
    if others := [package for package in missing() if "chromium" not in package]:
        print(f"Some tests will fail until you install {' and '.join(others)}.")
