"""The training view's settings and frame."""

import dataclasses
from functools import lru_cache
from itertools import product
from typing import Any

import numpy as np
import param

from ffn_widget.core.activations import Array
from ffn_widget.core.training import (
    DIVERGED,
    History,
    Kind,
    Optimiser,
    Trial,
    curve_task,
    train,
    xor_task,
)
from ffn_widget.ui import work
from ffn_widget.ui.frame import NO_IMAGE, Frame, image_columns, rounded, span
from ffn_widget.ui.markup import captions, number
from ffn_widget.ui.settings import choice
from ffn_widget.views import toy

KINDS: dict[Kind, str] = {"none": "none", "relu": "ReLU", "gelu": "GELU", "swiglu": "SwiGLU"}
TASKS = {"curve": curve_task(), "xor": xor_task()}
RATES, BIASES, SEEDS = (0.01, 0.1, 1.0), (0, -2), 5
STEPS = (0, 1, 2, 5, 10, 20, 30, 50, 75, 100, 150, 200, 300, 400, 500)
LOSS_EXPONENTS = (-4, 1)  # the loss plot's range; losses below it count as an exact fit
CURVE_REACH = 2

say = captions("training")


class Settings(param.Parameterized):
    seed = toy.seed_setting()
    task = choice("Task", {"a curve": "curve", "XOR": "xor"}, "curve")
    width = choice("Width", {str(n): n for n in (4, 16, 32)}, 16)
    optimiser = choice("Optimiser", {"Adam": "adam", "SGD": "sgd"}, "adam")
    rate = choice("Learning rate", {number(r): r for r in RATES}, 0.1)
    bias = choice("Starting bias", {number(b): b for b in BIASES}, 0)
    step = choice("Step", {str(n): n for n in STEPS}, STEPS[-1], kind="slider")


@lru_cache(maxsize=24)
def _trained(seed: int, task: str, width: int, optimiser: Optimiser) -> dict[Kind, History]:
    """Every rate and starting bias at once, which costs little more than one of them."""
    work.slow("training", "Training")
    trials = [Trial(seed + n, r, b) for r, b, n in product(RATES, BIASES, range(SEEDS))]
    return {kind: train(kind, TASKS[task], width, optimiser, trials, STEPS) for kind in KINDS}


def runs(
    seed: int, task: str, width: int, optimiser: Optimiser, rate: float, bias: int
) -> dict[Kind, History]:
    """Each kind of network on several seeds, of which the first is `seed`."""
    first = list(product(RATES, BIASES)).index((rate, bias)) * SEEDS
    arrays = ("loss", "fit", "correct", "dead")
    return {
        kind: dataclasses.replace(h, **{a: getattr(h, a)[:, first : first + SEEDS] for a in arrays})
        for kind, h in _trained(seed, task, width, optimiser).items()
    }


def setting_up(task: str) -> Frame:
    x, y = TASKS[task].x, TASKS[task].y[:, 0]
    curve = task == "curve"
    examples = {
        "x": rounded(x[:, 0]),
        "y": rounded(y if curve else x[:, 1]),
        "target": rounded(y),
        "marker": ["circle" if curve else "plus" if each > 0 else "dash" for each in y],
        "size": [4 if curve else 14] * len(y),
    }
    reach = CURVE_REACH if curve else 1.6
    return Frame(
        data={"examples": examples},
        props={f"{kind}_plot_y": span(-reach, reach) for kind in KINDS},
        html={"fit-key": say.fit_key(task)},
    )


def _heights(loss: Array) -> Any:
    low, high = LOSS_EXPONENTS
    return rounded(np.log10(np.clip(loss, 10.0**low, 10.0**high)), 2)


def losses(seed: int, task: str, width: int, optimiser: Optimiser, rate: float, bias: int) -> Frame:
    histories = runs(seed, task, width, optimiser, rate, bias)
    columns: dict[str, Any] = {"index": list(range(len(STEPS))), "step": list(STEPS)}
    for kind, history in histories.items():
        ordered = np.sort(history.loss, axis=1)
        middle = ordered[:, SEEDS // 2]
        columns |= {
            kind: _heights(middle),
            f"{kind}_low": _heights(ordered[:, 0]),
            f"{kind}_high": _heights(ordered[:, -1]),
            f"{kind}_text": [_loss_text(loss) for loss in middle],
        }
    return Frame(data={"losses": columns})


def _loss_text(loss: float) -> str:
    return number(loss, 2) if np.isfinite(loss) else "diverged"


def _straight_loss(task: str) -> float:
    """The lowest loss that any single layer can reach."""
    x, y = np.column_stack([TASKS[task].x, np.ones(len(TASKS[task].x))]), TASKS[task].y
    return float(np.mean((x @ np.linalg.lstsq(x, y)[0] - y) ** 2))


def _why_blank(task: str, loss: float, fit: Array) -> str:
    if not np.isfinite(loss):
        return ""
    if task == "curve":
        return "off the plot" if np.abs(fit).min() > CURVE_REACH else ""
    return "about 0 everywhere" if np.abs(fit).max() < 0.1 else ""


def snapshot(
    seed: int, task: str, width: int, optimiser: Optimiser, rate: float, bias: int, step: int
) -> Frame:
    histories, now = runs(seed, task, width, optimiser, rate, bias), STEPS.index(step)
    data: dict[str, dict[str, Any]] = {}
    html = {}
    for kind, h in histories.items():
        typical = np.argsort(h.loss[-1], kind="stable")[SEEDS // 2]
        fit, loss = np.clip(h.fit[now, typical], -9, 9), h.loss[now, typical]
        data[f"{kind}_line"], data[f"{kind}_map"] = {"x": [], "y": []}, NO_IMAGE
        if np.isfinite(loss) and task == "curve":
            data[f"{kind}_line"] = {"x": rounded(TASKS[task].probe[:, 0]), "y": rounded(fit, 2)}
        elif np.isfinite(loss):
            surface = fit.reshape(round(len(fit) ** 0.5), -1)[::-1]
            data[f"{kind}_map"] = image_columns(surface, (-1.5, -1.5, 3, 3), decimals=1)
        html[f"{kind}-title"] = say.title(KINDS[kind], h.parameters)
        html[f"{kind}-blank"] = _why_blank(task, loss, fit)
        html[f"{kind}-result"] = say.result(
            _loss_text(loss),
            np.isfinite(loss),
            h.dead[now, typical],
            h.units,
            task == "xor",
            h.correct[now, typical],
        )
    ordered = {KINDS[kind]: np.sort(h.loss[now]) for kind, h in histories.items()}
    html["spread"] = say.spread({n: list(map(_loss_text, row)) for n, row in ordered.items()})
    html["verdict"] = say.verdict(
        step,
        task,
        SEEDS,
        **_standings(ordered, _straight_loss(task)),
        relu_dead=int(
            (histories["relu"].dead[now] == width)[np.isfinite(histories["relu"].loss[now])].sum()
        ),
    )
    return Frame(data=data, props={"cursor": {"location": now}}, html=html)


def _standings(ordered: dict[str, Array], straight: float) -> dict[str, Any]:
    """Who leads, by the median seed. Losses within a tenth of each other count as level."""
    medians = {name: float(row[SEEDS // 2]) for name, row in ordered.items()}
    best, exact = min(medians.values()), 10.0 ** LOSS_EXPONENTS[0]
    leaders = [name for name, loss in medians.items() if loss <= max(1.1 * best, exact)]
    diverged = {name: int(np.isinf(row).sum()) for name, row in ordered.items()}
    return {
        "leaders": leaders if best < 0.9 * straight else [],
        "best": best,
        "exact": exact,
        "straight": straight,
        "diverged": {name: n for name, n in diverged.items() if n},
    }


def facts() -> dict[str, Any]:
    return {"kinds": KINDS, "seeds": SEEDS, "diverged_at": int(DIVERGED)}
