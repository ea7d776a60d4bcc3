"""The quiz view's settings and frame: one setting, and one part, for each question."""

from collections.abc import Sequence
from functools import partial
from string import ascii_lowercase

import param
from markupsafe import Markup

from ffn_widget.common.language import translated
from ffn_widget.ui.equations import with_equations
from ffn_widget.ui.frame import Frame
from ffn_widget.ui.markup import captions
from ffn_widget.ui.settings import Options, SettingsFunction, State, choice
from ffn_widget.views.quiz.questions import Question

say = captions("quiz")


def written(text: str) -> Markup:
    return with_equations(translated(text))


def _answer_setting(question: Question) -> object:
    def answers() -> Options:
        texts = (answer.text for answer in question.answers)
        return Options({"": ""} | dict(zip(ascii_lowercase, texts, strict=False)), "")

    return choice(
        question.ask,
        answers,
        doc="The chosen answer’s letter, if any.",
        kind="list",
        outlives_links=True,
    )


def settings(questions: Sequence[Question]) -> type[param.Parameterized]:
    declared = {f"q{n}": _answer_setting(each) for n, each in enumerate(questions, start=1)}
    return type("Settings", (param.Parameterized,), declared)


def feedback(name: str, question: Question, state: State) -> Frame:
    if not (letter := state[name]):
        return Frame(html={name: ""})
    answer = question.answers[ascii_lowercase.index(letter)]
    return Frame(html={name: say.feedback(answer.right, written(answer.why), answer.link)})


def parts(questions: Sequence[Question]) -> list[SettingsFunction[Frame]]:
    return [
        SettingsFunction.reading([f"q{n}"], partial(feedback, f"q{n}", question))
        for n, question in enumerate(questions, start=1)
    ]
