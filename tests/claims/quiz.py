"""Each answer's feedback against the quiz's file."""

import tomllib

from ffn_widget.common.resources import asset

QUESTIONS = tomllib.loads(asset("views/quiz/questions.toml"))["question"]


def check(shown):
    for (name, letter), question in zip(shown.values.items(), QUESTIONS, strict=True):
        right = bool(letter) and question["answer"]["abc".index(letter)].get("right", False)
        assert ("right" in shown.says(name)) == right
        assert bool(shown.text(name)) == bool(letter)
