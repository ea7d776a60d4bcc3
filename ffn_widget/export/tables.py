"""Tables: what a function of some settings gives, for every choice that the controls offer."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import param

from ffn_widget.common.errors import InputError
from ffn_widget.common.language import _
from ffn_widget.export.links import Typed, links_in
from ffn_widget.export.packing import Pieces, packed
from ffn_widget.jobs.cache import remembered
from ffn_widget.jobs.progress import report
from ffn_widget.ui.frame import Frame
from ffn_widget.ui.settings import Setting, SettingsFunction, State, ViewSettings
from ffn_widget.ui.spelling import as_text

_REPORT_EVERY = 50  # states


@dataclass(frozen=True)
class PartTable:
    packed: bytes
    links: tuple[str, ...]  # those in its captions


def part_table(settings: ViewSettings, part: SettingsFunction[Frame], typed: Typed) -> PartTable:
    inputs, given = _inputs(settings, part.reads, typed)
    return _part_table(part, inputs, given)


def setting_table(settings: ViewSettings, setting: Setting, typed: Typed) -> str:
    """A control's options. For a setting that is typed, its one value."""
    reads = (setting.name,) if setting.live_only else _depends_on(setting, is_given=False)
    return _setting_table(setting, *_inputs(settings, reads, typed))


# These two are remembered by the typed values that matter to them, and by no others.
@remembered(megabytes=16)
def _part_table(
    part: SettingsFunction[Frame], inputs: tuple[Setting, ...], typed: Typed
) -> PartTable:
    captions: dict[str, None] = {}

    def row(state: State) -> Mapping[str, Any]:
        pieces = part(state).pieces()
        captions.update({text: None for slot, text in pieces.items() if slot.startswith("html ")})
        return pieces

    table = _table(part.reads, inputs, typed, row, as_bytes=True)
    return PartTable(packed(*table), tuple(links_in(*captions)))


@remembered(megabytes=4)
def _setting_table(setting: Setting, inputs: tuple[Setting, ...], typed: Typed) -> str:
    def row(state: State) -> Mapping[str, Any]:
        cells: dict[str, Any] = {"default": as_text(setting.default(state))}
        # Empty text means the default, except where it is text like any other: in a sentence.
        if not (isinstance(setting.parameter, param.String) and cells["default"]):
            cells["blank"] = cells["default"]
        if setting.options:
            options = setting.options(state)
            cells |= {"options": options.for_browser(), "allowed": options.allowed}
        if setting.live_only:
            cells["value"] = as_text(state[setting.name])
        return cells

    return _table(setting.options.reads if setting.options else (), inputs, typed, row)[0]


def _depends_on(setting: Setting, is_given: bool) -> tuple[str, ...]:
    control = setting.control
    functions = (control.options, control.default, control.check if is_given else None)
    return tuple(name for each in functions if each for name in SettingsFunction.of(each).reads)


def _inputs(
    settings: ViewSettings, reads: Sequence[str], typed: Typed
) -> tuple[tuple[Setting, ...], Typed]:
    """The settings that are read, with those that they depend on, and what is typed in them."""
    needed = set(reads)
    for setting in reversed(list(settings)):
        if setting.name in needed:
            needed.update(_depends_on(setting, setting.name in dict(typed)))
    inputs = tuple(setting for setting in settings if setting.name in needed)
    return inputs, tuple(pair for pair in typed if pair[0] in needed)


def _is_chosen(setting: Setting) -> bool:
    return not setting.live_only and setting.control.kind != "hidden"


def _states(inputs: Sequence[Setting], typed: Mapping[str, str], state: State) -> Iterator[State]:
    if not inputs:
        yield state
        return
    setting = inputs[0]
    if _is_chosen(setting) and setting.options and setting.name not in typed:
        values = list(setting.options(state).labels)
    else:
        values = [_typed_value(setting, typed.get(setting.name), state)]
    for value in values:
        yield from _states(inputs[1:], typed, {**state, setting.name: value})


def _typed_value(setting: Setting, text: str | None, state: State) -> Any:
    """Text may suit only some states, as a prompt suits the model that it was recorded for."""
    try:
        return setting.default(state) if text is None else setting.parse(text, state)
    except InputError:
        return setting.default(state)


def _table(
    reads: Sequence[str],
    inputs: Sequence[Setting],
    typed: Typed,
    row_of: Callable[[State], Mapping[str, Any]],
    as_bytes: bool = False,
) -> tuple[str, bytes]:
    """A row for each state: a column for each choice that leads to it, then one for each slot."""
    keys = [setting.name for setting in inputs if _is_chosen(setting)]
    pieces = Pieces()
    states: list[State] = []
    rows: list[dict[str, int]] = []
    for state in _states(inputs, dict(typed), {}):
        if len(rows) % _REPORT_EVERY == 0:
            report(_("Computing"))
        rows.append({slot: pieces.number(piece) for slot, piece in row_of(state).items()})
        states.append(state)
    slots, absent = list(dict.fromkeys(slot for row in rows for slot in row)), pieces.number(None)
    columns = [[pieces.number(as_text(state[key])) for state in states] for key in keys]
    columns += [[row.get(slot, absent) for row in rows] for slot in slots]
    head = {"reads": reads, "keys": keys, "slots": slots, "rows": len(rows)}
    return pieces.encode(head, columns, as_bytes)
