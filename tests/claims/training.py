"""The verdict, against the four panels, the loss curves and the table of seeds."""

import math

import numpy as np

from tests.claims.sentences import number, numbers, sentences, table

KINDS = ("none", "relu", "gelu", "swiglu")
NAMES = {"relu": "ReLU", "gelu": "GELU", "swiglu": "SwiGLU"}


def _loss(text):
    return number(text) if numbers(text) else math.inf


def _named(*texts):
    known = {name: kind for kind, name in NAMES.items()}
    return [known.get(name, "none") for text in texts for name in text.split(", ") if name]


def check(shown):
    said, step = sentences(shown), int(shown.values["step"])
    now = shown.column("losses", "step").index(step)
    results = {kind: sentences(shown, f"{kind}-result") for kind in KINDS}
    panels = {kind: _loss(r.get("loss", {}).get("loss", "")) for kind, r in results.items()}
    rows = zip(KINDS, table(shown, "spread"), strict=True)
    seeds = {kind: [_loss(cell) for cell in row[:5]] for kind, row in rows}

    for kind in KINDS:
        assert panels[kind] == _loss(shown.column("losses", f"{kind}_text")[now]) == seeds[kind][2]
        line = shown.column(f"{kind}_line", "y")
        if line:  # Every other point of the line lies at an example.
            errors = np.subtract(line[::2], shown.column("examples", "target"))
            assert math.isclose(
                np.sqrt(np.mean(errors**2)), math.sqrt(panels[kind]), rel_tol=0.03, abs_tol=0.006
            )
            assert ("line-off" in shown.says(f"{kind}-blank")) == (np.abs(line).min() > 2)

    diverged = said.pop("diverged", {"count": "0", "networks": ""})
    assert number(diverged["count"]) == sum(row.count(math.inf) for row in seeds.values())
    assert _named(diverged["networks"]) == [kind for kind in KINDS if math.inf in seeds[kind]]

    dead, in_panel = said.pop("relu-dead", None), results["relu"].get("dead")
    all_dead = in_panel and in_panel["dead"] == in_panel["units"]
    assert dead or not all_dead
    assert all_dead or not dead or dead["relu_dead"] != "5"

    floor = said.pop("floor", None)
    ((claim, values),) = said.items()
    assert (claim == "untrained") == (step == 0)
    if step == 0:
        return
    straight, best = number((floor or values)["straight"]), min(panels.values())
    assert number(values["steps"]) == step and min(seeds["none"]) >= straight
    if claim == "no-leader":
        assert best >= 0.85 * straight
        return
    leaders = _named(*(values.get(name, "") for name in ("leaders", "others", "last")))
    others = [loss for kind, loss in panels.items() if kind not in leaders]
    assert max(panels[kind] for kind in leaders) <= min(others) and best < straight
    if claim == "fit":
        assert all(panels[kind] <= number(values["exact"]) for kind in leaders)
    else:
        assert best == number(values["best"])
        assert all(panels[kind] <= 1.21 * best for kind in leaders)
        assert claim == "level" or best < min(others)
