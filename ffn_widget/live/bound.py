"""The Python side of a widget: its parameters, checked together and changed together."""

import dataclasses
from collections.abc import Collection, Mapping
from typing import Any, ClassVar, Self

import numpy as np
import param
from param.parameterized import batch_call_watchers, discard_events, resolve_ref, resolve_value

from ffn_widget.errors import InputError, quoted
from ffn_widget.internals import Component, Update, keeping_references
from ffn_widget.lesson import Lesson
from ffn_widget.live.parameters import ROWS, objects, python_name, python_value, read_only
from ffn_widget.ui.about import about
from ffn_widget.ui.settings import State
from ffn_widget.ui.spelling import as_text
from ffn_widget.ui.view import View
from ffn_widget.views.own import NETWORK_CLASSES, OwnNetwork


class Bound(Component):
    """Each view has a subclass, whose parameters are that view's settings."""

    _view_name: ClassVar[str]
    _first_lesson: ClassVar[Lesson]
    _ours: ClassVar[frozenset[str]]  # the parameters that are not Panel's

    def __init__(self, **params: Any) -> None:
        self._writing = True
        ours = {name: params.pop(name) for name in list(params) if name in self._ours}
        self._refuse_unknown(params)
        super().__init__(**params)  # type: ignore[no-untyped-call]
        self._writing = False
        self._lesson = self._first_lesson
        self._values: dict[str, str] = {}  # every setting, in its URL spelling
        self._labels: dict[str, Mapping[Any, str]] = {}
        self._set(ours, self.param.update)

    def __setattr__(self, name: str, value: Any) -> None:
        if name.startswith("_") or self._writing:
            super().__setattr__(name, value)
        elif name in self._ours:
            self.param.update({name: value})
        else:
            self._refuse_unknown({name: value})
            super().__setattr__(name, value)

    def intercept(self, values: dict[str, Any], update: Update) -> Any:
        if self._writing:
            return update(values)
        self._refuse_unknown(values)
        return self._set(values, update) if self._ours & values.keys() else update(values)

    def clone(self, *objects: Any, **params: Any) -> Self:
        """A widget of its own in the same state, but for `params`. It follows no references."""
        names = [python_name(s.name) for s in self._view.settings]
        if self._ours >= {"ffn", "rows"}:
            names += ["ffn", "rows"]
        panels = [
            n for n, p in self.param.objects().items() if n not in self._ours and not p.readonly
        ]
        kept = {n: getattr(self, n) for n in names + panels if n != "name"}
        if "width" in params:
            del kept["sizing_mode"]
        twin = type(self)(**kept | {n: v for n, v in params.items() if n not in self._ours})
        twin.param.update({n: v for n, v in params.items() if n in self._ours})
        return twin

    @property
    def _view(self) -> View:
        return self._lesson.view(self._view_name)

    def _changed_in_python(self) -> None:
        """Called before the watchers are."""

    def _refuse_unknown(self, values: Mapping[str, Any]) -> None:
        for name in values:
            if not hasattr(type(self), name):
                known = ", ".join(n for n in self.param if n in self._ours and n not in ROWS)
                raise InputError(f"There is no setting {quoted(name)}. Use one of: {known}.")

    def _set(self, given: dict[str, Any], update: Update) -> Any:
        """Everything is checked before anything changes."""
        if rows := given.keys() & ROWS.keys() & self._ours:
            raise TypeError(f"{min(rows)} is read-only: the network computes it.")
        references = {n: v for n, v in given.items() if n in self._ours and resolve_ref(v)}
        plain = {n: resolve_value(v) if n in references else v for n, v in given.items()}
        lesson, network = self._with_network(plain)
        view = lesson.view(self._view_name)
        names = {python_name(s.name): s.name for s in view.settings}
        if unused := (plain.keys() & self._ours) - names.keys() - network.keys():
            raise InputError(f"{min(unused)} belongs to the toy block, not to your own network.")
        changes = {names[n]: as_text(v) for n, v in plain.items() if n in names}
        for name, setting in names.items():  # Empty text is the default, which None does not mean.
            if name in plain and plain[name] is None and view.settings[setting].options:
                changes[setting] = "(None)"
        resolved = view.settings.resolve(view.settings.with_cleared(changes), self._kept(view))
        for error in resolved.errors.values():
            raise error

        panels = {n: v for n, v in given.items() if n not in self._ours}
        before = {n: getattr(self, n) for n in panels}
        try:  # a trial, since param has no public way just to check a value
            with discard_events(self):
                update(panels)
        finally:
            with discard_events(self):
                update(before)

        gained = [name for name, setting in names.items() if setting not in self._view.settings]
        with batch_call_watchers(self):
            self._lesson = lesson
            restorer = self._write(resolved.state, network | panels, given, references, gained)
            self._changed_in_python()
        return restorer

    def _with_network(self, given: dict[str, Any]) -> tuple[Lesson, dict[str, Any]]:
        if not given.keys() & {"ffn", "rows"} & self._ours:
            return self._lesson, {}
        ffn = given.get("ffn", self.param.get_value_generator("ffn"))
        rows = given.get("rows", None if ffn is None else self.param.get_value_generator("rows"))
        if ffn is None and rows is None:
            return self._first_lesson, {"ffn": None, "rows": None}
        if not isinstance(ffn, kind := NETWORK_CLASSES[about(self._view_name).shows]):
            raise InputError(
                f"The {self._view_name} view needs ffn= to be a {kind.__name__}, not "
                f"{type(ffn).__name__}. {kind.__name__}.from_state_dict reads PyTorch’s weights."
            )
        course = dataclasses.replace(self._first_lesson.course, network=OwnNetwork.of(ffn, rows))
        return Lesson(course), {"ffn": ffn, "rows": rows}

    def _kept(self, view: View) -> dict[str, str]:
        """The values that carry over: not the activation, to a network with another of its own."""
        before = self._view.settings
        return self._values | {
            s.name: ""
            for s in view.settings
            if s.name in before and s.parameter.default != before[s.name].parameter.default
        }

    def _write(
        self,
        state: State,
        others: Mapping[str, Any] = {},
        given: Mapping[str, Any] = {},
        references: Mapping[str, Any] = {},
        gained: Collection[str] = (),
    ) -> Any:
        """Set each parameter that differs, and each that was given, in one batch."""
        view, values = self._view, dict(others)
        for setting in view.settings:
            name, value = python_name(setting.name), state[setting.name]
            text = as_text(value)
            if text != self._values.get(setting.name) or (
                name in given and not isinstance(value, tuple)
            ):
                values[name] = python_value(value)
            self._values[setting.name] = text
            if setting.options and isinstance(setting.parameter, param.Selector):
                options = setting.options(state)
                if options.labels != self._labels.get(name):
                    self._labels[name] = options.labels
                    self.param[name].objects = objects(options)
        with batch_call_watchers(self):
            self._writing = True
            try:
                for name, reference in references.items():
                    values[name] = self._link(reference, values.get(name, getattr(self, name)))
                # Only a plain value that is given cuts a parameter off from its reference.
                with keeping_references(self, values.keys() - (given.keys() - references.keys())):
                    # Not for the restorer: the network that it brings back would refuse them.
                    if lasting := {name: values.pop(name) for name in gained if name in values}:
                        self.param.update(lasting)
                    restorer = self.param.update(values)
                if view.arrays:
                    self._write_rows(view.arrays(state))
            finally:
                self._writing = False
        return restorer

    def _link(self, reference: Any, checked: Any) -> Any:
        """A reference that starts at the checked value, as param would refuse a raw "ReLU"."""
        return param.bind(lambda raw: checked if self._writing else raw, reference)

    def _write_rows(self, trace: Any) -> None:
        for name, (field, _) in ROWS.items():
            row = getattr(trace, field)
            if not np.array_equal(row, getattr(self, name)):
                parameter = self.param[name]
                parameter.constant = False
                setattr(self, name, read_only(row))
                parameter.constant = True
