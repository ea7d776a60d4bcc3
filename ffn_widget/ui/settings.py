"""A view's settings: declared with param, and read from the text that URLs and controls send."""

import inspect
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, is_dataclass
from functools import cache
from operator import itemgetter
from typing import Any, Generic, Literal, TypeVar

import param

from ffn_widget.common.errors import InputError, quoted
from ffn_widget.common.language import _, grouped, translated
from ffn_widget.reading.numbers import parse_row
from ffn_widget.ui.spelling import as_text, folded, whole_number

State = Mapping[str, Any]  # setting name -> value
T = TypeVar("T")


@dataclass(frozen=True)
class SettingsFunction(Generic[T]):
    """A function of some settings. Its parameters' names say which.

    A parameter whose type is a dataclass is given the settings that are named by its fields.
    """

    function: Callable[..., T]
    reads: tuple[str, ...]
    arguments: tuple[Callable[[State], Any], ...] = field(compare=False)

    @classmethod
    def reading(cls, names: Sequence[str], function: Callable[[State], T]) -> "SettingsFunction[T]":
        """For settings whose names are not known beforehand. The function is given the state."""
        return cls(function, tuple(dict.fromkeys(names)), (dict,))

    @classmethod
    def of(cls, function: Callable[..., T]) -> "SettingsFunction[T]":
        if isinstance(function, SettingsFunction):
            return function
        reads: list[str] = []
        arguments: list[Callable[[State], Any]] = []
        for name, parameter in inspect.signature(function).parameters.items():
            kind: Any = parameter.annotation
            is_group = isinstance(kind, type) and is_dataclass(kind)
            group = cls.of(kind) if is_group else None
            reads += group.reads if group else [name]
            arguments.append(group or itemgetter(name))
        return cls(function, tuple(dict.fromkeys(reads)), tuple(arguments))

    def __call__(self, state: State) -> T:
        return self.function(*(argument(state) for argument in self.arguments))


@dataclass(frozen=True)
class Options:
    """What can be chosen. An option without a label is not drawn: it means "nothing yet"."""

    labels: Mapping[Any, str]  # value -> label
    default: Any

    @classmethod
    def numbered(cls, labels: Sequence[str], default: int = 0) -> "Options":
        return cls(dict(enumerate(labels)), default)

    @property
    def allowed(self) -> str:
        values = list(self.labels)
        if len(values) > 2 and values == list(_run_from(values[0], len(values))):
            return _("a whole number from %(low)s to %(high)s", low=values[0], high=values[-1])
        names = [
            translated(self.labels[v]) if isinstance(v, str) else as_text(v)
            for v in values
            if v != ""
        ]
        if len(names) == 1:
            return names[0]
        return _("%(others)s or %(last)s", others=", ".join(names[:-1]), last=names[-1])

    def find(self, text: str) -> Any:
        """The value that `text` spells, or else labels; None if there is none."""
        spellings = [(as_text(value), value) for value in self.labels]
        if text in (exact := dict(spellings)):  # as a control sends it
            return exact[text]
        wanted = folded(text)
        spellings += [(label, value) for value, label in self.labels.items()]
        spellings += [(translated(label), value) for value, label in self.labels.items()]
        return next((v for spelling, v in spellings if folded(spelling) == wanted), None)

    def last_if_past(self, text: str) -> Any:
        """A slider whose range has shrunk stops at its end."""
        last = list(self.labels)[-1]
        return last if (whole_number(text) or 0) > last else None

    def for_browser(self) -> list[list[str]]:
        """Each value with its label, and then its English label if that differs."""
        labels = self.labels.items()
        return [[as_text(v), *dict.fromkeys([translated(label), label])] for v, label in labels]


def _run_from(first: object, count: int) -> range:
    return range(first, first + count) if isinstance(first, int) else range(0)


Kind = Literal[
    "radio", "chips", "list", "select", "slider", "switch", "hidden",
    "number", "text", "area", "matrix",
]  # fmt: skip
_TYPED: tuple[Kind, ...] = ("number", "text", "area", "matrix", "hidden")


@dataclass(frozen=True)
class Control:
    """How a setting is offered. It goes in the parameter's `metadata`."""

    kind: Kind = "radio"
    unit: str = ""  # follows a slider's number
    placeholder: str = ""
    # For options that depend on settings declared earlier, which the function's parameters name.
    options: Callable[..., Options] | None = None
    default: Callable[..., Any] | None = None  # likewise, for a typed setting
    # Returns the value to keep, or raises InputError. Its parameters name this setting and others.
    # For an array it is given the text, and returns nested tuples. To look ahead to settings that
    # are declared later, its parameter `given` gets the text of each.
    check: Callable[..., Any] | None = None
    # In place of `check`, for an earlier value. Its parameter `earlier` gets every setting's text.
    adapt: Callable[..., Any] | None = None
    live_only: bool = False  # a typed setting always is
    shared: bool = False  # A choice carries over to the other views that share this name.
    outlives_links: bool = False  # A link that opens the view afresh leaves it as it was.
    in_downloads: bool = False  # Share's file keeps it, though it was typed.
    clears: tuple[str, ...] = ()  # settings that go back to their default when this one changes
    replaced_by: str = ""  # a typed setting that is used instead, while it holds something


class Offer(InputError):
    """A value that can be used once the learner agrees to something, by pressing a button."""

    def __init__(self, message: str, button: str, changes: Mapping[str, str]) -> None:
        super().__init__(message)
        self.button, self.changes = button, dict(changes)

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), (str(self), self.button, self.changes)  # It may come from a worker.


class Setting:
    def __init__(self, view: str, name: str, parameter: Any) -> None:
        self.name, self.parameter = name, parameter
        self.label: str = parameter.label
        self.hint: str = parameter.doc or ""
        self.control: Control = (parameter.metadata or {}).get("control", Control())
        self.typed = self.control.kind in _TYPED
        self.live_only = self.typed or self.control.live_only
        # Where an earlier value is looked for, in order. A bare name is for any view that has it.
        self.keys = (*[f"shared.{name}"] * self.control.shared, f"{view}.{name}", name)
        self.options = (
            None
            if self.typed
            else SettingsFunction.of(self.control.options or cache(self._declared))
        )
        self._check = SettingsFunction.of(self.control.check) if self.control.check else None
        self._adapt = SettingsFunction.of(self.control.adapt) if self.control.adapt else self._check
        self._default = SettingsFunction.of(self.control.default) if self.control.default else None

    def _declared(self) -> Options:
        p = self.parameter
        if isinstance(p, param.Boolean):
            return Options({False: "false", True: "true"}, p.default)
        if isinstance(p, param.Selector):
            return Options({value: label for label, value in p.get_range().items()}, p.default)
        numbers = range(p.bounds[0], p.bounds[1] + 1)
        return Options({n: f"{n}{self.control.unit}".replace("-", "−") for n in numbers}, p.default)

    def default(self, state: State) -> Any:
        if self.options:
            return self.options(state).default
        return self._default(state) if self._default else self.parameter.default

    def parse(self, text: str, state: State, earlier: bool = False) -> Any:
        """The value that `text` means, given the earlier settings. Empty text means the default."""
        value: Any = text
        if self.options:
            options = self.options(state)
            value = options.find(text[:1000]) if text.strip() else options.default
            if value is None and earlier and self.control.kind == "slider":
                value = options.last_if_past(text)
            if value is None:
                raise self._refusal(text, options.allowed)
        elif not text.strip() and not isinstance(self.parameter, param.String):
            return self.default(state)
        elif isinstance(self.parameter, param.Number):
            value = self._number(text)
        check = self._adapt if earlier else self._check
        return check({"given": {}, **state, self.name: value}) if check else value

    def _number(self, text: str) -> float:
        low, high = self.parameter.bounds
        whole = isinstance(self.parameter, param.Integer)
        try:
            value = whole_number(text) if whole else parse_row(text, 1)[0]
        except InputError:
            value = None
        if value is None or not low <= value <= high:
            ends = {"low": grouped(low), "high": grouped(high)}
            raise self._refusal(
                text,
                _("a whole number from %(low)s to %(high)s", **ends)
                if whole
                else _("a number from %(low)s to %(high)s", **ends),
            )
        return value

    def _refusal(self, text: str, allowed: str) -> InputError:
        values = {"label": translated(self.label), "text": quoted(text), "allowed": allowed}
        return InputError(_("%(label)s cannot be %(text)s. Use %(allowed)s.", **values))


def control(kind: Kind = "radio", **details: Any) -> dict[str, Control]:
    return {"control": Control(kind, **details)}


def choice(
    label: str,
    options: Mapping[str, Any] | list[str] | Callable[..., Options],
    default: Any = None,
    doc: str | None = None,
    **details: Any,
) -> Any:
    """A setting with few values: labelled ones, or a function of earlier settings."""
    if callable(options):
        return param.Selector(label=label, doc=doc, metadata=control(options=options, **details))
    objects: Any = options
    return param.Selector(
        default=default, objects=objects, label=label, doc=doc, metadata=control(**details)
    )


@dataclass(frozen=True)
class Resolved:
    state: dict[str, Any] = field(default_factory=dict)
    errors: dict[str, InputError] = field(default_factory=dict)
    refused: dict[str, str] = field(default_factory=dict)  # the text that each error is about


class ViewSettings:
    """The settings of a `param.Parameterized` class, in the order in which it declares them."""

    def __init__(self, view: str, declaration: type[param.Parameterized]) -> None:
        parameters = declaration.param.objects(instance=False)
        self._all = {n: Setting(view, n, p) for n, p in parameters.items() if n != "name"}

    def __iter__(self) -> Iterator[Setting]:
        return iter(self._all.values())

    def __contains__(self, name: str) -> bool:
        return name in self._all

    def __getitem__(self, name: str) -> Setting:
        return self._all[name]

    def with_cleared(self, changes: Mapping[str, str]) -> dict[str, str]:
        """These changes, and an empty one for each setting that they clear."""
        cleared = (other for name in changes if name in self for other in self[name].control.clears)
        return dict.fromkeys(cleared, "") | dict(changes)

    def resolve(self, changes: Mapping[str, str], values: Mapping[str, str] = {}) -> Resolved:
        """Each setting's change, or else its earlier value, or else its default.

        An earlier choice that is no longer an option (a token past the end of a new sentence)
        gives way in silence. Anything that a person typed or just chose is reported.
        """
        result = Resolved()
        earlier = {s.name: values[k] for s in self for k in reversed(s.keys) if k in values}
        for setting in self:
            name = setting.name
            texts = [changes.get(name), *map(values.get, setting.keys)]
            for place, text in enumerate(texts):
                if text is None:
                    continue
                try:
                    result.state[name] = setting.parse(
                        text,
                        {**result.state, "earlier": earlier, "given": {**earlier, **changes}},
                        earlier=place > 0 and text != texts[0],
                    )
                    break
                except InputError as error:
                    # What follows an offer cannot be judged until the offer is taken.
                    offer = next((e for e in result.errors.values() if isinstance(e, Offer)), None)
                    if name in result.errors or not (place == 0 or setting.typed):
                        continue
                    if not offer:
                        result.errors[name], result.refused[name] = error, text
                    elif setting.typed:
                        offer.changes.setdefault(name, text)
            else:
                result.state[name] = setting.default(result.state)
        # A refused change must not clear what it would have replaced.
        spared = {n for name in result.errors for n in self[name].control.clears if name in changes}
        kept = {name: text for name, text in changes.items() if text or name not in spared}
        return result if len(kept) == len(changes) else self.resolve(kept, values)
