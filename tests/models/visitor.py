"""A learner who makes one change after another, as the page sends them."""

import json

from ffn_widget.lesson.answers import Request
from tests.helpers import Shown


class Visitor(Shown):
    def __init__(self, view, lesson, **settings):
        super().__init__(view, lesson, **settings)
        self.view, self.lesson = view, lesson

    def change(self, **changes):
        earlier = {f"{self.view}.{name}": text for name, text in self.values.items()}
        changes = {name: str(value) for name, value in changes.items()}
        self.reply = self.lesson.answer(Request(self.view, changes, earlier, shown=self.values))
        self.values = self.reply["values"]
        self.errors = {name: error["message"] for name, error in self.reply["errors"].items()}
        self.pieces |= {k: v for part in self.reply["parts"] for k, v in json.loads(part).items()}
        return self
