"""Which combinations of typed values a file needs: the teacher's own, and those of every link."""

from collections import deque
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field

from ffn_widget.common.language import _, translated
from ffn_widget.export.links import LinkedState, Typed, links_in, state_after
from ffn_widget.export.tables import PartTable, part_table
from ffn_widget.jobs.progress import stage
from ffn_widget.ui.link import Link
from ffn_widget.ui.view import View
from ffn_widget.views import VIEWS

# Links can be followed in any order, and each order may give another combination. Past this many
# for a view, only a link's first step from the teacher's state, or along a route, is computed.
MAX_COMBINATIONS = 40


@dataclass
class ViewPlan:
    view: View
    layout: str  # its HTML, prose included
    tables: dict[Typed, list[PartTable]] = field(default_factory=dict)  # the teacher's first
    # For the player, which cannot read typed text: setting -> a link's spelling -> the value's.
    spellings: dict[str, dict[str, str]] = field(default_factory=dict)


class Plan:
    """Computing a table can bring up more links, and so more tables, until none is new."""

    def __init__(
        self, layouts: Mapping[View, str], start: Mapping[str, str], routes: Iterable[Sequence[str]]
    ) -> None:
        """A route is links in order, where one that names no view builds on the one before."""
        self.views = {view.name: ViewPlan(view, layout) for view, layout in layouts.items()}
        self.warnings: dict[str, None] = {}
        self._start = start
        self._waiting: deque[tuple[ViewPlan, Typed, LinkedState, bool]] = deque()
        self._followed: set[object] = set()
        for plan in self.views.values():
            self._need(plan, self._state_after(plan, Link(), start), first_step=True)
        for route in routes:
            self._follow_route(route)
        done = 0
        while self._waiting:
            plan, typed, state, is_start = self._waiting.popleft()
            share = done / (done + 1 + len(self._waiting))
            title = translated(VIEWS[plan.view.name])
            doing = (
                _("Computing the %(view)s view", view=title) if is_start else _("Following links")
            )
            with stage(doing, share):
                self._compute(plan, typed, state, is_start)
            done += 1

    def _compute(self, plan: ViewPlan, typed: Typed, at: LinkedState, is_start: bool) -> None:
        settings = plan.view.settings
        plan.tables[typed] = [part_table(settings, part, typed) for part in plan.view.parts]
        for setting in settings:  # A control may clear what a link has typed.
            if not setting.live_only and set(setting.control.clears) & dict(typed).keys():
                chosen = Link(settings={setting.name: at.values[setting.name]})
                self._need(plan, self._state_after(plan, chosen, at.values, typed), first_step=True)
        in_prose = list(links_in(plan.layout))
        in_captions = [link for table in plan.tables[typed] for link in table.links]
        for link in dict.fromkeys([*in_prose, *in_captions]):
            if (parsed := Link.parse(link)).view:
                self._follow_route([link])
                continue
            changes = parsed.settings
            if link not in in_prose:
                # Its other changes suit the state that shows it, not this one.
                changes = {
                    n: t for n, t in changes.items() if n in settings and settings[n].live_only
                }
            if (key := (plan.view, typed, *changes.items())) not in self._followed:
                self._followed.add(key)
                state = self._state_after(plan, Link(settings=changes), at.values, typed)
                self._need(plan, state, first_step=is_start)
                if is_start:
                    self._warn(plan, link, state)

    def _follow_route(self, links: Sequence[str]) -> None:
        if tuple(links) in self._followed:
            return
        self._followed.add(tuple(links))
        plan, values = None, dict(self._start)
        typed: Typed = ()
        for link in links:
            parsed = Link.parse(link)
            plan = self.views.get(parsed.view) if parsed.view else plan
            if plan is None:  # The page shows a link to a view that it lacks as plain text.
                continue
            state = self._state_after(plan, parsed, values, typed)
            typed = state.typed
            self._need(plan, state, first_step=True)
            self._warn(plan, link, state)
            values |= {s.keys[0]: state.values[s.name] for s in plan.view.settings}

    def _state_after(
        self, plan: ViewPlan, link: Link, values: Mapping[str, str], earlier: Typed = ()
    ) -> LinkedState:
        state = state_after(link, plan.view, values, earlier)
        for name, value in state.values.items():
            text = link.settings.get(name, "")
            if plan.view.settings[name].live_only and text not in ("", value) and not state.errors:
                plan.spellings.setdefault(name, {})[text] = value
        return state

    def _need(self, plan: ViewPlan, state: LinkedState, first_step: bool) -> None:
        if state.typed not in plan.tables and (first_step or len(plan.tables) < MAX_COMBINATIONS):
            self._waiting.append((plan, state.typed, state, not plan.tables))
            plan.tables[state.typed] = []

    def _warn(self, plan: ViewPlan, link: str, state: LinkedState) -> None:
        for error in state.errors:
            where = f"The link ?{link} does not work in this file’s {VIEWS[plan.view.name]} view."
            self.warnings[f"{where} {error}"] = None
