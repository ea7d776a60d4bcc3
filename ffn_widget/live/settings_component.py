"""The Python side of a widget: its parameters, checked together and changed together.

param checks and sets one parameter at a time, but settings depend on each other: `token=5` is
good only with a sentence that is long enough. So every way of setting one (an argument, an
assignment, `param.update`, a reference that changes) leads to `around_update`. That checks the
whole update first, then sets all that follows from it, and only then lets the watchers run.
"""

from collections.abc import Collection, Iterator, Mapping
from contextlib import contextmanager
from typing import Any, ClassVar, Self

import numpy as np
import param
from param.parameterized import batch_call_watchers, discard_events, resolve_ref, resolve_value

from ffn_widget.common.errors import InputError, quoted
from ffn_widget.lesson.answers import Lesson
from ffn_widget.live.checking import lesson_running, lesson_showing, state_after
from ffn_widget.live.internals import Component, Update, keeping_references
from ffn_widget.live.parameters import NETWORK, ROWS, objects, python_name, python_value, read_only
from ffn_widget.ui.about import about
from ffn_widget.ui.settings import State
from ffn_widget.ui.spelling import as_text
from ffn_widget.ui.view import View

Values = dict[str, Any]  # by the parameter's name


class SettingsComponent(Component):
    """Each view has a subclass, whose parameters are that view's settings."""

    _view_name: ClassVar[str]
    _first_lesson: ClassVar[Lesson]  # with no network or model of one's own
    _ours: ClassVar[frozenset[str]]  # the parameters that are not Panel's

    def __init__(self, /, **params: Any) -> None:
        self._refuse_unknown(params)
        ours, panels = self._split(params)
        self._writing = True  # While it is, parameters are set as param would, with no check.
        super().__init__(**panels)  # type: ignore[no-untyped-call]
        self._writing = False
        self._lesson = self._first_lesson
        self._values: dict[str, str] = {}  # every setting, in its URL spelling
        self._labels: dict[str, Mapping[Any, str]] = {}  # each Selector's, as it has them now
        self._change(ours, {})

    def __setattr__(self, name: str, value: Any) -> None:
        if name.startswith("_") or self._writing:
            super().__setattr__(name, value)
        elif name in self._ours:
            self.param.update({name: value})
        else:
            self._refuse_unknown([name])
            super().__setattr__(name, value)

    def around_update(self, given: Values, update: Update) -> Any:
        if self._writing:
            return update(given)
        self._refuse_unknown(given)
        ours, panels = self._split(given)
        if not ours:
            return update(given)
        self._try_out(panels, update)
        return self._change(ours, panels)

    def clone(self, *objects: Any, **params: Any) -> Self:
        """A widget of its own in the same state, but for `params`. It follows no references."""
        names = [python_name(s.name) for s in self._view.settings] + [*NETWORK & self._ours]
        names += [n for n, p in self.param.objects().items() if not (n in self._ours or p.readonly)]
        kept = {name: getattr(self, name) for name in names if name != "name"}
        if own := self._lesson.course.own_models:
            kept["model"] = own[0]
        if "width" in params:
            del kept["sizing_mode"]
        ours, panels = self._split(params)
        twin = type(self)(**kept | panels)
        twin.param.update(ours)
        return twin

    @property
    def _view(self) -> View:
        return self._lesson.view(self._view_name)

    def _changed_in_python(self) -> None:
        """Called after a programmer's change, and before its watchers."""

    def _changed_in_browser(self, state: State) -> None:
        """A click has been checked already, and unlinks no reference."""
        with self._unchecked():
            values = self._take(state)
            with keeping_references(self, values):
                self.param.update(values)
            self._write_rows(state)

    def _change(self, given: Values, panels: Values) -> Any:
        """Returns what `with param.update(…)` needs to undo the change."""
        # First check. Nothing has changed yet if this raises.
        if rows := given.keys() & ROWS:
            raise TypeError(f"{min(rows)} is read-only: the network computes it.")
        references = {name: value for name, value in given.items() if resolve_ref(value)}
        plain = given | {name: resolve_value(value) for name, value in references.items()}
        lesson, network, earlier = self._lesson, self._network(plain), self._view
        if network:
            lesson = lesson_showing(**network, lesson=self._first_lesson, view=self._view_name)
        if not isinstance(plain.get("model", ""), str) and about(self._view_name).shows == "models":
            lesson, plain["model"] = lesson_running(plain["model"]), ""  # It is the default there.
        settings = {name: value for name, value in plain.items() if name not in NETWORK}
        state = state_after(settings, lesson.view(self._view_name), earlier, self._values)

        # Then write.
        with batch_call_watchers(self):
            self._lesson = lesson
            with self._unchecked():
                values = network | panels | self._take(state, given)
                for name, reference in references.items():
                    values[name] = self._link(reference, values.get(name, getattr(self, name)))
                unlinked = (given.keys() - references.keys()) | panels.keys()  # as Panel does
                with keeping_references(self, values.keys() - unlinked):
                    self._write_regained(values, earlier)
                    undo = self.param.update(values)
                self._write_rows(state)
            self._changed_in_python()
        return undo

    # Checking.

    def _split(self, values: Values) -> tuple[Values, Values]:
        """Ours, and Panel's."""
        ours = {name: value for name, value in values.items() if name in self._ours}
        return ours, {name: value for name, value in values.items() if name not in ours}

    @classmethod
    def _refuse_unknown(cls, names: Collection[str]) -> None:
        for name in names:
            if name not in cls.param:
                known = ", ".join(n for n in cls.param if n in cls._ours and n not in ROWS)
                raise InputError(f"There is no setting {quoted(name)}. Use one of: {known}.")

    def _try_out(self, panels: Values, update: Update) -> None:
        """param has no public way just to check a value, so set these unseen, and set them back."""
        before = {name: getattr(self, name) for name in panels}
        with discard_events(self):
            try:
                update(panels)
            finally:
                update(before)

    def _network(self, given: Values) -> Values:
        """Both `ffn` and `rows`, if either is given. Without a network, the rows go too."""
        if not given.keys() & NETWORK:
            return {}
        ffn = given.get("ffn", self.param.get_value_generator("ffn"))
        rows = None if ffn is None else self.param.get_value_generator("rows")
        return {"ffn": ffn, "rows": given.get("rows", rows)}

    # Writing.

    @contextmanager
    def _unchecked(self) -> Iterator[None]:
        """The watchers run after it, so that what they set is checked again."""
        with batch_call_watchers(self):
            self._writing = True
            try:
                yield
            finally:
                self._writing = False

    def _take(self, state: State, given: Collection[str] = ()) -> Values:
        """Notes the state and its options. Returns the values that differ, or that were given."""
        values = {}
        for setting in self._view.settings:
            name, value = python_name(setting.name), state[setting.name]
            text = as_text(value)
            # param never finds two arrays equal, so setting one again would call its watchers.
            again = name in given and not isinstance(value, tuple)
            if again or text != self._values.get(setting.name):
                values[name] = python_value(value)
            self._values[setting.name] = text
            if setting.options and isinstance(setting.parameter, param.Selector):
                options = setting.options(state)
                if options.labels != self._labels.get(name):
                    self._labels[name] = options.labels
                    self.param[name].objects = objects(options)
        return values

    def _link(self, reference: Any, checked: Any) -> Any:
        """A reference that starts at the checked value, as param would refuse a raw "ReLU"."""
        return param.bind(lambda raw: checked if self._writing else raw, reference)

    def _write_regained(self, values: Values, earlier: View) -> None:
        """Sets, and takes out of `values`, the toy block's settings that a network had hidden.

        They must be no part of the undoing, since the network that it brings back refuses them.
        """
        names = [python_name(s.name) for s in self._view.settings if s.name not in earlier.settings]
        if regained := {name: values.pop(name) for name in names if name in values}:
            self.param.update(regained)

    def _write_rows(self, state: State) -> None:
        if not self._view.arrays:
            return
        trace = self._view.arrays(state)
        for name, (field, _) in ROWS.items():
            if not np.array_equal(row := getattr(trace, field), getattr(self, name)):
                self.param[name].constant = False
                setattr(self, name, read_only(row))
                self.param[name].constant = True
