"""The verdict, against the four panels, the loss curves and the table of seeds."""

import math
import re

import numpy as np

NAMES = {"none": "none", "relu": "ReLU", "gelu": "GELU", "swiglu": "SwiGLU"}


def _number(text):
    return math.inf if text == "diverged" else float(text.replace("−", "-"))


def _panel_loss(shown, kind):
    return _number(re.match(r"(?:loss )?(\S+)", shown.text(f"{kind}-result"))[1])


def check(shown):
    verdict, step = shown.text("verdict"), int(shown.values["step"])
    now = shown.column("losses", "step").index(step)
    panels = {name: _panel_loss(shown, kind) for kind, name in NAMES.items()}
    cells = list(map(_number, re.findall(r"<td>(.*?)</td>", shown.pieces["html spread"])))
    seeds = {name: cells[5 * row : 5 * row + 5] for row, name in enumerate(NAMES.values())}

    for kind, name in NAMES.items():
        assert (
            panels[name] == _number(shown.column("losses", f"{kind}_text")[now]) == seeds[name][2]
        )
        line = shown.column(f"{kind}_line", "y")
        if line:  # Every other point of the line lies at an example.
            errors = np.subtract(line[::2], shown.column("examples", "target"))
            assert math.isclose(
                np.sqrt(np.mean(errors**2)), math.sqrt(panels[name]), rel_tol=0.03, abs_tol=0.006
            )
        said = re.search(rf"\b{'no activation' if kind == 'none' else name} on (\d) of 5", verdict)
        assert (int(said[1]) if said else 0) == seeds[name].count(math.inf)

    dead = re.search(r"On (\d) of 5 seeds every ReLU unit", verdict)
    all_dead = re.search(r"\b(\d+)/\1 dead", shown.text("relu-result"))
    assert dead or not all_dead
    assert all_dead or not dead or dead[1] != "5"

    if step == 0:
        assert verdict.startswith("Untrained")
        return
    claim = re.match(r"After (\d+) steps?, (.*?) (leads|are level|fits?|clearly beats)", verdict)
    straight = float(re.search(r"single layer, (?:whose loss is )?(\d+(?:\.\d+)?)", verdict)[1])
    best = min(panels.values())
    assert int(claim[1]) == step and min(seeds["none"]) >= straight
    if claim[3] == "clearly beats":
        assert claim[2] == "no network" and best >= 0.85 * straight
        return
    leaders = re.split(", | and ", claim[2])
    others = [loss for name, loss in panels.items() if name not in leaders]
    assert max(panels[name] for name in leaders) <= min(others) and best < straight
    quoted = _number(re.search(r"median loss (?:of|near|is) (\d[\d.e−]*\d)", verdict)[1])
    if claim[3].startswith("fit"):
        assert all(panels[name] <= quoted for name in leaders)
    else:
        assert best == quoted and all(panels[name] <= 1.21 * best for name in leaders)
        assert claim[3] == "are level" or best < min(others)
