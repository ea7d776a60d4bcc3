"""The training view's settings and frame."""

import math
from functools import cache
from typing import Any

import numpy as np
import param

from ffn_widget.common.language import N_
from ffn_widget.core.activations import Array
from ffn_widget.core.fitting import one_layer_misses
from ffn_widget.core.training import Optimiser
from ffn_widget.ui.frame import NO_IMAGE, Frame, image_columns, rounded, span
from ffn_widget.ui.markup import captions, number
from ffn_widget.ui.settings import choice
from ffn_widget.views.toy import seed_setting
from ffn_widget.views.training.runs import (
    BIASES,
    DIVERGED,
    NETWORKS,
    RATES,
    SEEDS,
    STEPS,
    TASKS,
    Kind,
    runs,
)

LOSS_EXPONENTS = (-4, 1)  # the loss plot's range; losses below it count as an exact fit
CURVE_REACH = 2

_ACROSS = rounded(TASKS["curve"].probe[:, 0])

say = captions("training")


class Settings(param.Parameterized):
    # Not the toy block's seed: these networks have nothing to do with its weights.
    seed = seed_setting(N_("The first of the seeds, each of which gives other starting weights."))
    task = choice(
        N_("Task"), {N_("a curve"): "curve", "XOR": "xor"}, "curve", N_("What is to be learned.")
    )
    width = choice(
        N_("Width"),
        {str(n): n for n in (4, 16, 32)},
        16,
        N_("The hidden units of the plain networks."),
    )
    optimiser = choice(
        N_("Optimiser"),
        {"Adam": "adam", N_("gradient descent"): "sgd"},
        "adam",
        N_("How a gradient becomes a step. Both use all the examples at every step."),
    )
    rate = choice(
        N_("Learning rate"), {number(r): r for r in RATES}, 0.1, N_("The size of a step.")
    )
    bias = choice(
        N_("Starting bias"),
        {number(b): b for b in BIASES},
        0,
        N_("Where the units’ biases start, on average."),
    )
    step = choice(
        N_("Step"),
        {str(n): n for n in STEPS},
        STEPS[-1],
        N_("How many steps were taken."),
        kind="slider",
    )


def setting_up(task: str) -> Frame:
    x, y = TASKS[task].x, TASKS[task].y[:, 0]
    curve = task == "curve"
    examples = {
        "x": rounded(x[:, 0]),
        "y": rounded(y if curve else x[:, 1]),
        "target": rounded(y),
        "marker": ["circle" if curve else "cross" if each > 0 else "dash" for each in y],
        "size": [4 if curve else 14] * len(y),
        "stroke": [1 if curve else 4] * len(y),
    }
    reach = CURVE_REACH if curve else 1.6
    return Frame(
        data={"examples": examples},
        props={f"{kind}_plot_y": span(-reach, reach) for kind in NETWORKS},
        html={"fit-key": say.fit_key(task)},
    )


def _heights(loss: Array) -> Any:
    low, high = LOSS_EXPONENTS
    return rounded(np.log10(np.clip(loss, 10.0**low, 10.0**high)), 2)


def losses(seed: int, task: str, width: int, optimiser: Optimiser, rate: float, bias: int) -> Frame:
    columns: dict[str, Any] = {"index": list(range(len(STEPS))), "step": list(STEPS)}
    trained = runs(seed, task, width, optimiser, rate, bias)
    for kind, each in trained.items():
        ordered = np.sort(each.loss, axis=1)
        middle = ordered[:, SEEDS // 2]
        columns |= {
            kind: _heights(middle),
            f"{kind}_low": _heights(ordered[:, 0]),
            f"{kind}_high": _heights(ordered[:, -1]),
            f"{kind}_text": [_loss_text(loss) for loss in middle.tolist()],
        }
    return Frame(data={"losses": columns}, html={"sizes": say.sizes(trained)})


def _loss_text(loss: float) -> str:
    return number(loss, 2) if math.isfinite(loss) else str(say.diverged())


@cache
def _straight_loss(task: str) -> float:
    """The lowest loss that any single layer can reach."""
    return float(np.mean(one_layer_misses(TASKS[task].x, TASKS[task].y) ** 2))


def snapshot(
    seed: int, task: str, width: int, optimiser: Optimiser, rate: float, bias: int, step: int
) -> Frame:
    """Each panel shows the seed with the median loss, which is what the verdict compares."""
    trained, now = runs(seed, task, width, optimiser, rate, bias), STEPS.index(step)
    ordered = {kind: sorted(each.loss[now].tolist()) for kind, each in trained.items()}
    data: dict[str, dict[str, Any]] = {}
    html = {}
    for kind, each in trained.items():
        shown, fit, loss = int(each.median[now]), each.fit[now], ordered[kind][SEEDS // 2]
        alive = math.isfinite(loss)
        data[f"{kind}_line"], data[f"{kind}_map"] = {"x": [], "y": []}, NO_IMAGE
        html[f"{kind}-blank"] = ""
        if alive and task == "curve":
            line = rounded(fit, 2)
            data[f"{kind}_line"] = {"x": _ACROSS, "y": line}
            if outside := sum(abs(y) > CURVE_REACH for y in line):
                html[f"{kind}-blank"] = say.outside(kind, outside, len(line))
        elif alive:
            surface = fit.reshape(math.isqrt(len(fit)), -1)[::-1]
            data[f"{kind}_map"] = image_columns(surface, (-1.5, -1.5, 3, 3), decimals=1)
            if np.abs(fit).max() < 0.1:
                html[f"{kind}-blank"] = say.flat()
        html[f"{kind}-result"] = say.result(
            loss=_loss_text(loss) if alive else None,
            correct=int(each.correct[now, shown]) if task == "xor" else None,
            dead=int(each.dead[now, shown]),
            units=each.units,
        )
    html["spread"] = say.spread(
        {kind: list(map(_loss_text, row)) for kind, row in ordered.items()},
        {kind: seed + int(each.median[now]) for kind, each in trained.items()},
    )
    relu = trained["relu"]
    html["verdict"] = say.verdict(
        step,
        SEEDS,
        SEEDS * len(NETWORKS),
        **_standings(ordered, _straight_loss(task)),
        relu_dead=int(((relu.dead[now] == width) & np.isfinite(relu.loss[now])).sum()),
    )
    return Frame(data=data, props={"cursor": {"location": now}}, html=html)


def _standings(ordered: dict[Kind, list[float]], straight: float) -> dict[str, Any]:
    """Who leads, by the median seed. Losses within a tenth of each other count as level."""
    medians = {name: row[SEEDS // 2] for name, row in ordered.items()}
    best, exact = min(medians.values()), 10.0 ** LOSS_EXPONENTS[0]
    level = exact if best <= exact else 1.1 * best
    leaders = [name for name, loss in medians.items() if loss <= level]
    diverged = {name: row.count(math.inf) for name, row in ordered.items()}
    return {
        "leaders": leaders if best < 0.9 * straight else [],
        "best": best,
        "exact": exact,
        "straight": straight,
        "diverged": {name: n for name, n in diverged.items() if n},
    }


def facts() -> dict[str, Any]:
    return {"kinds": NETWORKS, "seeds": SEEDS, "diverged_at": int(DIVERGED)}
