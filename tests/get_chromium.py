"""Make sure that the browser tests have a Chromium: the one on PATH, Playwright's, or Debian's."""

import os
import shutil
import subprocess
import sys

from tests.servers import system_chromium

if __name__ == "__main__" and not system_chromium():
    if shutil.which("apt-get") and os.geteuid() == 0:
        subprocess.run("apt-get update -q && apt-get install -qy chromium", shell=True)
    if not system_chromium():
        subprocess.run([sys.executable, "-m", "playwright", "install", "chromium"], check=True)
