"""What a guided lesson is, once it has been read. Its text is HTML by then."""

import zlib
from dataclasses import dataclass, field
from itertools import permutations

from markupsafe import Markup

from ffn_widget.lesson.tour.report import Report, listed
from ffn_widget.ui.link import Link
from ffn_widget.views import VIEWS


@dataclass(frozen=True)
class WrittenLink(Link):
    line: int = 0  # of the lesson's file


@dataclass(frozen=True)
class Step:
    title: Markup
    text: Markup
    options: tuple[Markup, ...]  # to predict from; none, if the step only tells
    right: int
    outcome: Markup  # shown once the learner has chosen
    opening: WrittenLink
    links: tuple[WrittenLink, ...]  # the later ones, in order
    has_stage: bool = True  # Without one, its opening is empty.
    introduction: Markup = field(default_factory=Markup, compare=False)  # of the lesson, or a part

    @property
    def views(self) -> list[str]:
        return list(dict.fromkeys(link.view for link in (self.opening, *self.links) if link.view))

    @property
    def controls(self) -> list[str]:
        """Those that `settings=` lists, or that later links change, or that the first one names."""
        if lists := [
            link.page["settings"]
            for link in (self.opening, *self.links)
            if link.page.get("settings")
        ]:
            return [name for name in dict.fromkeys(",".join(lists).split(",")) if name != "none"]
        changed: list[str] = []
        view, state = self.opening.view, self.opening.settings
        for link in self.links:
            after = link.settings if link.view else {**state, **link.settings}
            if link.view == view:  # Share names every setting, whether it changes or not.
                changed += [
                    name for name in {**state, **after} if state.get(name) != after.get(name)
                ]
            else:
                changed += link.settings
            view, state = link.view or view, after
        return list(dict.fromkeys(changed or self.opening.settings))


@dataclass(frozen=True)
class Tour:
    title: Markup
    steps: tuple[Step, ...]
    asides: tuple[WrittenLink, ...] = ()  # the introductions' links
    file: str = ""  # a teacher's
    mistake: str = ""  # why the file's latest version is not the one shown
    report: Report = field(default_factory=Report, repr=False, compare=False)

    @property
    def introduction(self) -> Markup:
        return self.steps[0].introduction

    @property
    def warnings(self) -> list[str]:
        """These are for the teacher's terminal, and never for a page."""
        return listed(self.file, self.report.warnings)

    @property
    def views(self) -> list[str]:
        named = [view for step in self.steps for view in step.views]
        named += [link.view for link in self.asides]
        return [view for view in dict.fromkeys(named) if view in VIEWS]

    @property
    def fingerprint(self) -> int:
        """Keeps two lessons' predictions apart in a browser. Ours is one lesson in any language."""
        questions = [(s.text, s.options) if self.file else s.opening.query for s in self.steps]
        return zlib.crc32(repr(questions).encode())

    def routes(self) -> list[list[str]]:
        """The orders in which links may be followed: as written, or any few from a step's start."""
        routes = []
        for step in (step for step in self.steps if step.has_stage):
            later = list(dict.fromkeys(link.query for link in step.links))
            few = len(later) if len(later) <= 4 else 2
            orders = [[link.query for link in step.links], *permutations(later, few)]
            routes += [[step.opening.query, *order] for order in orders]
        return routes
