"""The lesson's views. Each is a folder whose `build(course)` returns a `View`."""

from collections.abc import Sequence
from dataclasses import dataclass
from importlib import import_module
from typing import TYPE_CHECKING

from ffn_widget.common.language import N_
from ffn_widget.ui.about import Material, about

if TYPE_CHECKING:
    from ffn_widget.models.answers import Recording
    from ffn_widget.models.model import Model
    from ffn_widget.ui.view import View
    from ffn_widget.views.own import OwnNetwork
    from ffn_widget.views.quiz.questions import Question

# The menu: each group's views, with their titles, in the order of their Next links.
GROUPS = {
    N_("The five-minute path"): {
        "collapse": N_("Collapse"),
        "memory": N_("Memory"),
        "prediction": N_("Prediction"),
        "rewrite": N_("Rewrite"),
    },
    N_("How it computes and learns"): {
        "hand": N_("By hand"),
        "activations": N_("Activations"),
        "training": N_("Training"),
        "tokens": N_("Tokens"),
    },
    N_("In today’s models"): {
        "model": N_("Model"),
        "parameters": N_("Parameters"),
        "gating": N_("Gating"),
        "experts": N_("Experts"),
    },
    N_("Practice"): {"code": N_("Code"), "quiz": N_("Quiz")},
}
PATH = tuple(next(iter(GROUPS.values())))
VIEWS = {name: title for group in GROUPS.values() for name, title in group.items()}
DEFAULT_VIEW = "collapse"


def showing(material: Material) -> list[str]:
    """The views that show this kind of a teacher's material."""
    return [name for name in VIEWS if about(name).shows == material]


@dataclass(frozen=True)
class Course:
    """What a teacher may bring for the views to show. None stands for what ships."""

    quiz: "Sequence[Question] | None" = None
    # What visitors may run: Hub ids, folders, and one's own models, which are already loaded.
    models: "Sequence[str | Model] | None" = None
    recordings: "Sequence[Recording] | None" = None
    network: "OwnNetwork | None" = None  # in place of the toy block, in the views that fit it

    @property
    def network_views(self) -> list[str]:
        """The views in which the teacher's network takes the toy block's place."""
        return showing(self.network.kind) if self.network else []

    @property
    def own_models(self) -> "list[Model]":
        return [each for each in self.models or () if not isinstance(each, str)]

    @property
    def has_shipped_examples(self) -> bool:
        """Whether what the lesson says of GPT-2 can be seen in it."""
        return not (self.recordings or self.own_models)

    @property
    def openings(self) -> dict[str, str]:
        """What the menu and the Next link set. A default cannot change: saved links rely on it."""
        prompt = {"prediction": "model=gpt2&example=9"} if self.has_shipped_examples else {}
        return {"memory": "activation=gelu&expansion=4", **prompt}

    @property
    def first_view(self) -> str:
        own = showing("models") if self.own_models else self.network_views
        return next(iter(own), DEFAULT_VIEW)

    def network_in(self, view: str) -> "OwnNetwork | None":
        return self.network if view in self.network_views else None


def build_view(name: str, course: Course) -> "View":
    view: View = import_module(f"{__name__}.{name}").build(course)
    return view
