"""The options in a config.json that say how a model runs, checked as they are read."""

import math
from collections.abc import Mapping
from typing import Any

from ffn_widget.common.errors import InputError, quoted


class ConfigOptions:
    def __init__(self, config: Mapping[str, Any]) -> None:
        self._config = config

    def refuse_others(self, implemented: Mapping[str, list[object]]) -> None:
        for key, values in implemented.items():
            value = self.get(key)
            if value is not None and value not in values:
                raise InputError(f"The option “{key}” = {quoted(value, 80)} is not implemented.")

    def number(self, key: str, default: float | None = None) -> float:
        value = self.get(key)
        if value is None:
            if default is None:
                raise InputError(f"The config needs “{key}”, a positive number.")
            return default
        if type(value) not in (int, float) or not 0 < value < math.inf:
            raise InputError(f"“{key}” is {quoted(value)}, but it must be a positive number.")
        return float(value)

    def get(self, key: str) -> Any:
        value: Any = self._config
        for part in key.split("."):
            value = value.get(part) if isinstance(value, dict) else None
        return value
