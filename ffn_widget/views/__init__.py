"""The lesson's views. Each is a folder whose `build(course)` returns a `View`."""

from collections.abc import Sequence
from dataclasses import dataclass
from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from ffn_widget.models.answers import Recording
    from ffn_widget.tour import Tour
    from ffn_widget.ui.view import View
    from ffn_widget.views.own import OwnNetwork
    from ffn_widget.views.quiz.questions import Question

# The menu: each group's views, with their titles, in the order of the lesson.
GROUPS = {
    "Basics": {
        "collapse": "Collapse",
        "hand": "By hand",
        "activations": "Activations",
        "training": "Training",
    },
    "In a transformer": {
        "tokens": "Tokens",
        "gating": "Gating",
        "experts": "Experts",
        "parameters": "Parameters",
        "model": "Model",
    },
    "Practice": {"code": "Code", "quiz": "Quiz"},
}
VIEWS = {name: title for group in GROUPS.values() for name, title in group.items()}
DEFAULT_VIEW = "collapse"


def first_view(course: "Course") -> str:
    """A gated network of one's own does not appear in the default view."""
    return "gating" if course.network and hasattr(course.network.ffn, "w_gate") else DEFAULT_VIEW


@dataclass(frozen=True)
class Course:
    """What a teacher may bring. None stands for what ships with the lesson."""

    quiz: "Sequence[Question] | None" = None
    models: Sequence[str] | None = None  # Hub ids or folders that visitors may run
    recordings: "Sequence[Recording] | None" = None
    tour: "Tour | None" = None  # a guided lesson
    network: "OwnNetwork | None" = None  # in place of the toy block, in the views that fit it


def build_view(name: str, course: Course) -> "View":
    view: View = import_module(f"{__name__}.{name}").build(course)
    return view
