"""The stored answers, against PyTorch given only what each question shows."""

import re
from pathlib import Path

import torch
from torch import nn

from ffn_widget.teaching.homework import files
from ffn_widget.teaching.homework.assignment import Assignment
from tests.homework import reading


def layer(w, b):
    linear = nn.Linear(*w.shape, bias=b is not None, dtype=torch.float64)
    linear.load_state_dict({"weight": w.T} | ({} if b is None else {"bias": b[0]}))
    return linear


def solve(problem, ask):
    if problem == "parameters":
        d, width, gated = map(int, re.findall(r"(\d+) (?:numbers|hidden)", ask.text))
        plain = [nn.Linear(d, width), nn.Linear(width, d)]
        three = [nn.Linear(*shape, bias=False) for shape in [(d, gated), (d, gated), (gated, d)]]
        a, b = (sum(p.numel() for p in nn.ModuleList(n).parameters()) for n in (three, plain))
        return a - b
    given = {name: torch.tensor(rows, dtype=torch.float64) for name, rows in ask.tables.items()}
    first, second = layer(given["W₁"], given.get("b₁")), layer(given["W₂"], given.get("b₂"))
    linear, ffn = nn.Sequential(first, second), nn.Sequential(first, nn.ReLU(), second)
    if problem == "weights":
        row, column = map(int, re.search(r"row (\d), column (\d)", ask.text).groups())
        return linear(torch.eye(2, dtype=torch.float64))[row - 1, column - 1].item()
    i = int("second entry" in ask.text)
    if problem == "bias":
        return linear(torch.zeros(2, dtype=torch.float64))[i].item()
    x = given["x"].requires_grad_()
    if problem == "gradient":
        (nn.functional.mse_loss(ffn(x), given["t"], reduction="sum") / 2).backward()
        return x.grad[0, i].item()
    return (ffn(x) - linear(x) if problem == "gap" else ffn(x))[0, i].item()


def test_every_answer_is_pytorchs():
    groups = reading.moodle(*files(Path("week.xml"), Assignment(200, 1)).values()).values()
    problems = ["output", "weights", "bias", "gap", "gradient", "parameters"]
    for problem, items in zip(problems, groups, strict=True):
        assert len(items) == 200
        assert [solve(problem, item.ask) for item in items] == [item.answer for item in items]
