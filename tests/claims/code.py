"""What the program is said to print, against what it prints. PyTorch's is run in tests/oracle."""

import io
from contextlib import redirect_stdout


def check(shown):
    if shown.values["framework"] == "numpy":
        with redirect_stdout(io.StringIO()) as printed:
            exec(shown.text("listing") + "\n" + shown.text("run"), {})
        assert printed.getvalue().strip() == shown.text("output")
