"""The lesson's views. Each is a folder whose `build(course)` returns a `View`."""

from collections.abc import Sequence
from dataclasses import dataclass
from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from ffn_widget.models.recording import Recording
    from ffn_widget.ui.view import View
    from ffn_widget.views.quiz.questions import Question

VIEWS = {
    "collapse": "Collapse",
    "activations": "Activations",
    "tokens": "Tokens",
    "gating": "Gating",
    "parameters": "Parameters",
    "training": "Training",
    "model": "Model",
    "code": "Code",
    "quiz": "Quiz",
}
DEFAULT_VIEW = "collapse"


@dataclass(frozen=True)
class Course:
    """What a teacher may bring. None stands for what ships with the lesson."""

    quiz: "Sequence[Question] | None" = None
    models: Sequence[str] | None = None  # Hub ids or folders that visitors may run
    recordings: "Sequence[Recording] | None" = None


def build_view(name: str, course: Course) -> "View":
    view: View = import_module(f"{__name__}.{name}").build(course)
    return view
