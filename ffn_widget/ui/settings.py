"""A view's settings: declared with param, and read from the text that URLs and controls send."""

import inspect
import re
import unicodedata
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, Generic, Literal, TypeVar

import param

from ffn_widget.errors import InputError, quoted

State = Mapping[str, Any]  # setting name -> value
T = TypeVar("T")


@dataclass(frozen=True)
class Reader(Generic[T]):
    """A function of some settings. Its parameters' names say which."""

    function: Callable[..., T]
    reads: tuple[str, ...]

    @classmethod
    def of(cls, function: Callable[..., T]) -> "Reader[T]":
        return cls(function, tuple(inspect.signature(function).parameters))

    def __call__(self, state: State) -> T:
        return self.function(*(state[name] for name in self.reads))


def as_text(value: object) -> str:
    """A value as it stands in a URL."""
    return f"{value:g}" if isinstance(value, float) else str(value)


def _folded(text: str) -> str:
    """Text without the differences that a person does not mean. player.js does the same."""
    text = unicodedata.normalize("NFKC", text).lower().replace("−", "-").replace("×", "x")
    text = re.sub(r"\s|(?<=[a-z])[-_]", "", text)
    return f"{float(text):.12g}" if re.fullmatch(r"[-+]?\d{1,12}(\.\d*)?", text) else text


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
            return f"a whole number from {values[0]} to {values[-1]}"
        names = [self.labels[v] if isinstance(v, str) else as_text(v) for v in values if v != ""]
        return " or ".join(filter(None, [", ".join(names[:-1]), names[-1]]))

    def find(self, text: str) -> Any:
        """The value that `text` spells, or else labels; None if there is none."""
        wanted = _folded(text)
        spellings = [(as_text(value), value) for value in self.labels]
        spellings += [(label, value) for value, label in self.labels.items()]
        return next((v for spelling, v in spellings if _folded(spelling) == wanted), None)

    def for_browser(self) -> list[list[str]]:
        return [[as_text(value), label] for value, label in self.labels.items()]


def _run_from(first: object, count: int) -> range:
    return range(first, first + count) if isinstance(first, int) else range(0)


Kind = Literal["radio", "chips", "list", "select", "slider", "number", "text", "area", "hidden"]


@dataclass(frozen=True)
class Control:
    """How a setting is offered. It goes in the parameter's `metadata`."""

    kind: Kind = "radio"
    unit: str = ""  # follows a slider's number
    placeholder: str = ""
    # For options that depend on settings declared earlier, which the function's parameters name.
    options: Callable[..., Options] | None = None
    # Returns the value to keep, or raises InputError. Its parameters name this setting and others.
    check: Callable[..., Any] | None = None
    live_only: bool = False  # a typed setting always is
    clears: tuple[str, ...] = ()  # settings that go back to their default when this one changes
    replaced_by: str = ""  # a typed setting that is used instead, while it holds something


class Offer(InputError):
    """A value that can be used once the learner agrees to something, by pressing a button."""

    def __init__(self, message: str, button: str, changes: Mapping[str, str]) -> None:
        super().__init__(message)
        self.button, self.changes = button, dict(changes)


class Setting:
    def __init__(self, name: str, parameter: Any) -> None:
        self.name, self._parameter = name, parameter
        self.label: str = parameter.label
        self.hint: str = parameter.doc or ""
        self.control: Control = (parameter.metadata or {}).get("control", Control())
        self.typed = self.control.kind in ("number", "text", "area")
        self.live_only = self.typed or self.control.live_only
        self.options = None if self.typed else Reader.of(self.control.options or self._declared)
        self._check = Reader.of(self.control.check) if self.control.check else None

    def _declared(self) -> Options:
        p = self._parameter
        if isinstance(p, param.Selector):
            return Options({value: label for label, value in p.get_range().items()}, p.default)
        numbers = range(p.bounds[0], p.bounds[1] + 1)
        return Options({n: f"{n}{self.control.unit}".replace("-", "−") for n in numbers}, p.default)

    def default(self, state: State) -> Any:
        return self.options(state).default if self.options else self._parameter.default

    def parse(self, text: str, state: State) -> Any:
        """The value that `text` means, given the earlier settings. Empty text means the default."""
        value: Any = text
        if self.options:
            options = self.options(state)
            value = options.find(text[:1000]) if text.strip() else options.default
            if value is None:
                raise self._refusal(text, options.allowed)
        elif isinstance(self._parameter, param.Integer):
            low, high = self._parameter.bounds or (0, 0)
            value = self._parameter.default if not text.strip() else whole_number(text)
            if value is None or not low <= value <= high:
                raise self._refusal(text, f"a whole number from {low} to {high:,}")
        return self._check({**state, self.name: value}) if self._check else value

    def _refusal(self, text: str, allowed: str) -> InputError:
        return InputError(f"{self.label} cannot be {quoted(text)}. Use {allowed}.")


def whole_number(text: str) -> int | None:
    """A whole number as it is typed, perhaps with commas or spaces between the thousands."""
    digits = _folded(re.sub(r"(?<=\d),(?=\d{3}\b)", "", text[:100]))
    return int(digits) if re.fullmatch(r"-?\d{1,12}", digits) else None


def control(kind: Kind = "radio", **details: Any) -> dict[str, Control]:
    return {"control": Control(kind, **details)}


def choice(
    label: str,
    options: Mapping[str, Any] | list[str] | Callable[..., Options],
    default: Any = None,
    **details: Any,
) -> Any:
    """A setting with few values: labelled ones, or a function of earlier settings."""
    if callable(options):
        return param.Selector(label=label, metadata=control(options=options, **details))
    objects: Any = options
    return param.Selector(
        default=default, objects=objects, label=label, metadata=control(**details)
    )


@dataclass(frozen=True)
class Resolved:
    state: dict[str, Any] = field(default_factory=dict)
    errors: dict[str, InputError] = field(default_factory=dict)


class Settings:
    """The settings of a `param.Parameterized` class, in the order in which it declares them."""

    def __init__(self, declaration: type[param.Parameterized]) -> None:
        parameters = declaration.param.objects(instance=False)
        self._all = {n: Setting(n, p) for n, p in parameters.items() if n != "name"}

    def __iter__(self) -> Iterator[Setting]:
        return iter(self._all.values())

    def __contains__(self, name: str) -> bool:
        return name in self._all

    def __getitem__(self, name: str) -> Setting:
        return self._all[name]

    def resolve(self, changes: Mapping[str, str], values: Mapping[str, str] = {}) -> Resolved:
        """Each setting's change, or else its earlier value, or else its default.

        An earlier choice that is no longer an option (a token past the end of a new sentence)
        gives way in silence. Anything that a person typed or just chose is reported.
        """
        result = Resolved()
        for setting in self:
            name = setting.name
            for source in (changes, values):
                if name in source:
                    try:
                        result.state[name] = setting.parse(source[name], result.state)
                        break
                    except InputError as error:
                        if source is changes or setting.typed:
                            result.errors.setdefault(name, error)
            else:
                result.state[name] = setting.default(result.state)
        # A refused change must not clear what it would have replaced.
        spared = {n for name in result.errors for n in self[name].control.clears if name in changes}
        kept = {name: text for name, text in changes.items() if text or name not in spared}
        return result if len(kept) == len(changes) else self.resolve(kept, values)
