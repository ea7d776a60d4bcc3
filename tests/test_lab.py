"""What the lab tells students who write each exercise in their own way."""

import json
import math
import re

import numpy as np
import pytest

from ffn_widget import lab
from ffn_widget.teaching.lab.calling import MESSAGES
from tests.helpers import MARKUP, cases, command

NAMES = {
    **{name: getattr(np, name) for name in ("sqrt", "pi", "tanh", "exp")},
    "np": np,
    "math": math,
    "erf": np.vectorize(math.erf),
    "relu": lambda z: np.maximum(z, 0),
    "sigmoid": lambda z: 1 / (1 + np.exp(-z)),
    "silu": lambda z: z / (1 + np.exp(-z)),
}
ARGUMENTS = {
    "gelu": "z",
    "gelu_tanh": "z",
    "forward": "x, w1, b1, w2, b2",
    "merge": "w1, b1, w2, b2",
    "swiglu": "x, g, u, w2",
    "backward": "x, w1, b1, w2, b2, up",
}
RIGHT = {
    "gelu": "return 0.5 * z * (1 + erf(z / sqrt(2)))",
    "gelu_tanh": "return 0.5 * z * (1 + tanh(sqrt(2 / pi) * (z + 0.044715 * z**3)))",
    "forward": "return relu(x @ w1 + b1) @ w2 + b2",
    "merge": "return w1 @ w2, b1 @ w2 + b2",
    "swiglu": "return (silu(x @ g) * (x @ u)) @ w2",
    "backward": "pre = x @ w1 + b1; h = relu(pre); d = (up @ w2.T) * (pre > 0); "
    "return dict(x=d @ w1.T, w1=x.T @ d, b1=d.sum(0), w2=h.T @ up, b2=up.sum(0))",
}


def written(exercise, old="", new=""):
    """The right answer with one change. With no `old`, `new` is the whole body."""
    assert old in RIGHT[exercise]
    body = RIGHT[exercise].replace(old, new) if old else new or RIGHT[exercise]
    exec(f"def student({ARGUMENTS[exercise]}): {body}", names := dict(NAMES))
    return names["student"]


def test_the_answers_that_these_tests_start_from_are_pytorchs():
    for case in cases("activations"):
        if case["activation"] in RIGHT:
            np.testing.assert_allclose(
                written(case["activation"])(np.array(case["x"], float)), case["y"], atol=1e-12
            )


@pytest.mark.parametrize(
    ("exercise", "old", "new"),
    [
        *((exercise, "", "") for exercise in RIGHT),
        ("gelu", "", "return z * np.vectorize(math.erfc)(-z * 0.70710678) / 2"),
        ("gelu", "", "return [v / 2 * (1 + math.erf(v / 2**0.5)) for v in z]"),
        ("gelu", "erf", "np.frompyfunc(math.erf, 1, 1)"),
        ("gelu", "return", "z = z.astype('f4'); return"),
        ("gelu_tanh", "sqrt(2 / pi)", "0.7978845608"),
        ("gelu_tanh", "return", "z = z.astype('f4'); return"),
        ("gelu_tanh", "", "return z * sigmoid(1.5957691216 * z * (1 + 0.044715 * z * z))"),
        ("gelu_tanh", "", "e = exp(sqrt(8 / pi) * (z + 0.044715 * z**3)); return z * e / (1 + e)"),
        ("forward", "", "h = x.dot(w1); h += b1; h[h < 0] = 0; return h.dot(w2) + b2"),
        ("forward", "", "return [list(w2.T @ relu(w1.T @ row + b1) + b2) for row in x]"),
        ("forward", "return", "x, w1, w2 = (a.astype('f4') for a in (x, w1, w2)); return"),
        ("merge", "", "return [np.einsum('ij,jk', w1, w2), w2.T @ b1 + b2]"),
        (
            "swiglu",
            "",
            "a, b = np.hsplit(x @ np.hstack([g, u]), 2); return a * sigmoid(a) * b @ w2",
        ),
        ("backward", "pre > 0", "pre >= 0"),
        ("backward", "pre > 0", "np.sign(h)"),
        ("backward", "w1=x.T @ d", "loss=0, w1=sum(map(np.outer, x, d))"),
    ],
)
def test_a_right_function_is_accepted(exercise, old, new):
    result = lab.check(exercise, written(exercise, old, new))
    assert result and result.message.startswith("Right.")


MISTAKES = [
    ("gelu", "", "return z", "unchanged"),
    ("gelu", "", "return relu(z)", "relu"),
    ("gelu", "", "return silu(z)", "silu"),
    ("gelu", "", "return z * sigmoid(1.702 * z)", "sigmoid_form"),
    ("gelu", "* z *", "*", "only_the_gate"),
    ("gelu", "0.5 *", "", "no_half"),
    ("gelu", "1 +", "", "no_one"),
    ("gelu", "(1 +", "1 + (", "outer_brackets"),
    ("gelu", "1 +", "1 -", "mirrored"),
    ("gelu", "", "return z * exp(-z**2 / 2) / sqrt(2 * pi)", "density"),
    ("gelu", "", RIGHT["gelu_tanh"], "tanh_form"),
    ("gelu", " / sqrt(2)", "", "no_root_two"),
    *(("gelu", "/ sqrt(2)", new, "erf_constant") for new in ("/ 2", "* sqrt(2)", "/ 1.41")),
    ("gelu_tanh", "", RIGHT["gelu"], "exact_form"),
    ("gelu_tanh", "0.5 *", "", "no_half"),
    ("gelu_tanh", "+ 0.044715 * z**3", "", "no_cube"),
    *(("gelu_tanh", "z**3", new, "power") for new in ("z**2", "z*3")),
    ("gelu_tanh", "(z + 0.044715 * z**3)", "z + 0.044715 * z**3", "inner_brackets"),
    *(
        ("gelu_tanh", "0.044715", new, "cubic_constant")
        for new in ("0.44715", "0.04715", "0.044751", "0.045", "-0.044715")
    ),
    *(
        ("gelu_tanh", "sqrt(2 / pi)", new, "tanh_constant")
        for new in ("2 / pi", "sqrt(2 * pi)", "1")
    ),
    ("gelu_tanh", "sqrt(2 / pi) * (z + 0.044715", "0.8 * (z + 0.04", "both_constants"),
    ("forward", "relu", "", "no_activation"),
    ("forward", "+ b1", "", "no_b1"),
    ("forward", "+ b2", "", "no_b2"),
    ("forward", "+ b1) @ w2 + b2", ") @ w2", "no_biases"),
    ("forward", "b1) @ w2 + b2", "b2) @ w2 + b1", "swapped_biases"),
    ("forward", "relu(x @ w1", "(relu(x @ w1)", "late_b1"),
    ("forward", "x @ w1 + b1", "(x + b1) @ w1", "early_bias"),
    ("forward", "", "return relu((x @ w1 + b1) @ w2 + b2)", "late_activation"),
    ("forward", "relu(x", "(relu(x)", "early_activation"),
    ("forward", "", "return relu(relu(x @ w1 + b1) @ w2 + b2)", "second_activation"),
    ("forward", "relu(", "np.minimum(0, ", "not_relu"),
    ("forward", "relu(x @ w1 + b1", "np.max(x @ w1 + b1, 0", "largest"),
    ("forward", "@ w2 + b2", "", "no_second_layer"),
    ("forward", "return", "return x +", "shortcut"),
    ("forward", "w1", "w1.T", "transposed"),
    ("merge", "w1 @ w2", "w2 @ w1", "order"),
    ("merge", "@", "*", "entry_by_entry"),
    ("merge", "b1 @", "b1 *", "entry_by_entry"),
    ("merge", "w1 @", "w1 +", "added_matrices"),
    ("merge", "b1 @ w2", "w2 @ b1", "transposed"),
    ("merge", "", "return b1 @ w2 + b2, w1 @ w2", "swapped_results"),
    ("merge", "b1 @ w2 +", "", "no_b1"),
    ("merge", "+ b2", "", "no_b2"),
    ("merge", "b1 @ w2", "b1", "b1_skips_a_layer"),
    ("merge", "b1 @ w2 + b2", "(b1 + b2) @ w2", "b2_passes_a_layer"),
    ("merge", "b1", "relu(b1)", "merged_activation"),
    ("swiglu", "g) * (x @ u", "u) * (x @ g", "swapped_branches"),
    ("swiglu", "silu", "", "no_activation"),
    ("swiglu", "silu", "sigmoid", "glu"),
    ("swiglu", "silu", "relu", "not_silu"),
    ("swiglu", "silu(", "-silu(-", "sigmoid_sign"),
    ("swiglu", "silu", "x * sigmoid", "silu_of_x"),
    ("swiglu", "(x @ u)", "silu(x @ u)", "both_branches"),
    ("swiglu", "(silu(", "silu((", "after_the_product"),
    ("swiglu", "*", "+", "added_branches"),
    ("swiglu", "* (x @ u)", "", "no_up"),
    ("swiglu", "(x @ u)", "x @ u", "product_brackets"),
    ("backward", "* (pre > 0)", "", "no_slope"),
    ("backward", "pre > 0", "h >= 0", "no_slope"),
    ("backward", "pre > 0", "h", "value_for_slope"),
    ("backward", "(up @ w2.T) * (pre > 0)", "relu(up @ w2.T)", "relu_of_gradient"),
    ("backward", "pre > 0", "x > 0", "slope_of_x"),
    ("backward", "pre > 0", "pre < 0", "opposite_slope"),
    ("backward", "+ b1", "", "no_b1"),
    *(("backward", f"{w}.T", w, "not_transposed") for w in ("w1", "w2")),
    *(("backward", f"{rows}.sum", f"{rows}.mean", "mean") for rows in ("d", "up")),
    ("backward", "x.T @ d", "x.T @ d / len(x)", "mean"),
    ("backward", ".sum(0)", "", "not_summed"),
    ("backward", "sum(0)", "sum(0, keepdims=True)", "kept_axis"),
    *(("backward", "sum(0)", new, "wrong_axis") for new in ("sum(1)", "sum()")),
    ("backward", ".sum(0)", "[-1]", "one_token"),
    ("backward", "x.T @ d", "d.T @ x", "transposed_gradient"),
    ("backward", "h.T", "pre.T", "wrong_rows"),
    ("backward", "pre =", "up = np.ones_like(up); pre =", "no_upstream"),
]


@pytest.mark.parametrize(("exercise", "old", "new", "name"), MISTAKES)
def test_a_common_mistake_is_named(exercise, old, new, name):
    result = lab.check(exercise, written(exercise, old, new))
    assert not result and MESSAGES["mistakes"][name] in result.message


def test_every_mistake_that_has_a_message_is_tried():
    assert {name for *_, name in MISTAKES} == set(MESSAGES["mistakes"])


@pytest.mark.parametrize(
    ("exercise", "old", "new", "told"),
    [
        ("gelu", "", "pass", "gave nothing for the output"),
        ("merge", "w1 @ w2", "...", "gave nothing for w."),
        ("gelu", "erf", "math.erf", "raised TypeError.*np.vectorize"),
        ("gelu", "erf", "np.erf", "NumPy has no erf"),
        ("gelu_tanh", "**", "^", r"written \*\*"),
        ("gelu", "", "raise SystemExit", "raised SystemExit"),
        ("gelu", "", "return sqrt(z)", r"NaN.*z = \[-1\]"),
        ("gelu", "", "return 'z'", "type str"),
        ("gelu", "return", "z = z.ravel(); return", r"is \(6,\), but it should be \(2, 3\)"),
        ("gelu", "return", "z = np.minimum(z, 20); return", r"z = \[60, -60\]"),
        ("gelu", "", "z *= 0.5 + 0.5 * erf(z / sqrt(2)); return z", "changed its argument z"),
        ("gelu", "0.5", "0.25", "0.5 times the right one"),
        ("gelu", "1 +", "1.0001 +", "They are close"),
        ("forward", "relu(", "max(0, ", "if and max take one number"),
        ("forward", "x @ w1", "w1 @ x", "as many columns"),
        ("forward", "x @ w1", "x * w1", "written @"),
        ("forward", "+ b2", "+ b2[:3]", "raised ValueError"),
        ("forward", "return", "x = x[:3]; return", "The shape"),
        ("merge", "", "return w1 @ w2", "two arrays"),
        ("merge", "", "b2 += b1 @ w2; return w1 @ w2, b2", "changed its argument b2"),
        ("backward", "x=d @ w1.T, ", "", 'keys "x", "w1", "b1", "w2", "b2"'),
        ("backward", "pre =", "up = -up; pre =", "the gradient of b2.*-1 times"),
    ],
)
def test_any_other_fault_gets_a_plain_message(exercise, old, new, told):
    result = lab.check(exercise, written(exercise, old, new))
    assert not result and re.match(f"Not yet.*{told}", result.message, re.DOTALL), result
    assert "Not yet" in result._repr_html_()


def test_what_is_no_fitting_function_is_named():
    assert "not a function" in lab.check("gelu", np.zeros(3)).message
    assert "instance of it: dict()" in lab.check("gelu", dict).message
    for function in (lambda x: x, lambda x, w1, w2, b1, b2: x):
        assert "order: x, w1, b1, w2, b2." in lab.check("forward", function).message
    with pytest.raises(ValueError, match=r"“relu”.*gelu_tanh"):
        lab.check("relu", np.abs)


def test_a_right_formula_that_a_real_model_would_break_earns_a_remark():
    body = "e = exp(sqrt(8 / pi) * (z + 0.044715 * z**3)); return z * e / (1 + e)"
    assert "overflows" in lab.check("gelu_tanh", written("gelu_tanh", "", body)).message
    assert "But" not in lab.check("gelu_tanh", written("gelu_tanh")).message


def test_the_input_that_is_shown_is_the_smallest_and_does_fail(capsys):
    student = written("backward", "b2=up.sum(0)", "b2=up.mean(0), said=print(len(x))")
    message = lab.check("backward", student).message
    shown = {
        name: np.array(json.loads(text)) for name, text in re.findall(r"(\w+) = (.*)", message)
    }
    assert (shown["x"].shape, shown["w1"].shape) == ((2, 1), (1, 1))  # One token hides a mean.
    assert capsys.readouterr().out == "2\n"
    yours, right = map(json.loads, re.findall(r"(?:gave|be) (\[.*\])", message))
    assert yours == student(*shown.values())["b2"].tolist()
    assert right == shown["upstream"].sum(0).tolist() != yours


def test_the_plot_holds_both_functions_and_a_gap_too_small_to_see():
    result = lab.check("gelu", written("gelu_tanh"))
    curves = result.curves
    np.testing.assert_allclose(curves.yours, written("gelu_tanh")(curves.x))
    np.testing.assert_allclose(curves.right, written("gelu")(curves.x), atol=1e-12)
    assert result._repr_html_().count("<svg") == 2 and "0.00047" in result._repr_html_()


def test_a_students_text_stays_text():
    result = lab.check("gelu", lambda z: float(MARKUP))
    assert "<img" in result.message and "<img" not in result._repr_html_()


def run_notebook(path, *flags):
    """Its names at the end, the result of each exercise, and its text."""
    assert command("lab", path, *flags).returncode == 0
    names, results = {}, []
    for cell in json.loads(text := path.read_text("utf-8"))["cells"]:
        if cell["cell_type"] == "code":
            exec(cell["source"], names)
        if cell["metadata"].get("tags") == ["exercise"]:
            results.append(eval(cell["source"].splitlines()[-1], names))
    return names, results, text


def test_as_it_is_handed_out_the_notebook_runs_and_holds_no_solution(tmp_path, capsys):
    _, results, text = run_notebook(tmp_path / "lab.ipynb")
    assert len(results) == 6 and all("Replace each ..." in each.message for each in results)
    assert "stays untrained" in capsys.readouterr().out
    assert not re.search(r"np\.tanh|np\.exp|@ w[12]", text)


def test_its_solutions_are_right_and_it_ends_with_the_trained_network(tmp_path, capsys):
    names, results, _ = run_notebook(tmp_path / "lab.ipynb", "--solutions")
    assert list(map(bool, results)) == [True] * 6
    np.testing.assert_allclose(names["mine"].output, [3, 2], atol=0.2)
    *_, trained, straight = map(float, re.findall(r"loss (\d\.\d+)", capsys.readouterr().out))
    # No line does better for |z| than its mean, which leaves the variance, 1 − 2/π.
    assert trained < 0.01 and straight == pytest.approx(1 - 2 / np.pi, abs=0.05)


def test_a_students_work_is_never_overwritten(tmp_path):
    (path := tmp_path / "lab.ipynb").write_text("mine")
    refused = command("lab", path)
    assert refused.returncode == 2 and "your work" in refused.stderr and path.read_text() == "mine"


def test_the_solutions_never_take_the_place_of_a_handout(tmp_path):
    command("lab", path := tmp_path / "lab.ipynb").check_returncode()
    handout = path.read_bytes()
    assert command("lab", path, "--solutions").returncode == 2 and path.read_bytes() == handout
