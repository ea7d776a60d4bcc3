"""The script's logic that needs no browser. Its tests are the *.test.js files beside this one."""

import subprocess
from pathlib import Path


def test_the_script_in_node():
    files = sorted(Path(__file__).parent.glob("*.test.js"))
    done = subprocess.run(["node", "--test", *files], capture_output=True, text=True, check=False)
    assert files and done.returncode == 0, done.stdout + done.stderr
