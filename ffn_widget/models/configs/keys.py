"""Checked values from a config, under the names and defaults of its family."""

import json
from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from ffn_widget.common.errors import InputError, quoted
from ffn_widget.common.language import _, grouped

MAX_SIZE = 10_000_000
MAX_BLOCKS = 10_000


def as_json(value: Any, depth: int = 20) -> Any:
    """A program's config as a file would hold it: with Python's numbers, lists and named keys."""
    if isinstance(value, np.generic | np.ndarray):
        value = value.tolist()
    if isinstance(value, Mapping | list | tuple) and not depth:
        raise InputError(_("The config is nested too deeply."))
    if isinstance(value, Mapping):
        return {str(key): as_json(each, depth - 1) for key, each in value.items()}
    return [as_json(n, depth - 1) for n in value] if isinstance(value, list | tuple) else value


def shown(value: object) -> str:
    """A value as the config spells it, for a message."""
    return quoted(value if isinstance(value, str) else json.dumps(value, default=str))


@dataclass
class Keys:
    config: Mapping[str, Any]
    defaults: Mapping[str, Any]  # every key that the family has; None means "derive it"
    names: Mapping[str, str]  # the family's own spellings of a key; the first one present wins
    fixed: Mapping[str, Any]  # what the family has whatever the config says
    required: Collection[str] = ()
    used: dict[str, Any] = field(default_factory=dict)  # what was read, as the config spells it
    notes: list[str] = field(default_factory=list)

    def spellings(self, key: str) -> list[str]:
        return self.names.get(key, key).split()

    def name(self, key: str) -> str:
        spellings = self.spellings(key)
        return next((name for name in spellings if name in self.config), spellings[-1])

    def get(self, key: str) -> Any:
        """None if the family has no such key."""
        if key not in self.defaults:
            return self.fixed.get(key)
        if (name := self.name(key)) in self.config:
            self.used[name] = self.config[name]
            return self.config[name]
        return None if key in self.required else self.defaults[key]

    def size(
        self, key: str, derived: int | None = None, least: int = 1, most: int = MAX_SIZE
    ) -> int:
        value, bounds = self.get(key), {"low": least, "high": f"{most:,}"}
        wanted = _("a whole number from %(low)s to %(high)s", **bounds)
        if value is None and derived is not None:
            return derived
        if value is None:
            name = self.name(key)
            raise InputError(_("The config needs “%(key)s”, %(wanted)s.", key=name, wanted=wanted))
        if isinstance(value, str | float):
            wanted += _(", in digits without quotes or a point")
        if type(value) is not int or not least <= value <= most:
            raise self.refusal(key, wanted)
        return value

    def optional(self, key: str, most: int = MAX_SIZE) -> int:
        """A size where null and 0 mean that the part is absent."""
        return self.size(key, 0, least=0, most=most)

    def flag(self, key: bool | str) -> bool:
        if isinstance(key, bool):
            return key
        value = self.get(key)
        if value is not None and not isinstance(value, bool):
            raise self.refusal(key, _("true or false"))
        return bool(value)

    def block_numbers(self, key: str) -> list[int] | None:
        value = self.get(key)
        if value is None or (isinstance(value, list) and all(type(n) is int for n in value)):
            return value
        raise self.refusal(key, _("a list of block numbers"))

    def blocks_of_kind(
        self, key: str, kind: str, other: str, blocks: int, usual: Iterable[int]
    ) -> set[int]:
        """From a list that gives each block one of two kinds. Without the list, the usual ones."""
        kinds = self.get(key)
        if kinds is None:
            return set(usual)
        known = isinstance(kinds, list) and all(each in (kind, other) for each in kinds)
        if not known or len(kinds) != blocks:
            wanted = _(
                "a list that says %(kind)s or %(other)s for each of %(count)s blocks",
                kind=kind,
                other=other,
                count=grouped(blocks),
            )
            raise self.refusal(key, wanted)
        return {block for block, each in enumerate(kinds) if each == kind}

    def refusal(self, key: str, wanted: str) -> InputError:
        said = {"key": self.name(key), "value": shown(self.get(key)), "wanted": wanted}
        if said["key"] in self.config:
            return InputError(_("“%(key)s” is %(value)s, but it must be %(wanted)s.", **said))
        return InputError(
            _("“%(key)s” is %(value)s by default, but it must be %(wanted)s.", **said)
        )
