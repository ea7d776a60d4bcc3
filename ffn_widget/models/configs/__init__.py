"""From a model's config to its architecture: the sizes, and each tensor that they call for."""

from ffn_widget.models.configs.architecture import Architecture, Entry
from ffn_widget.models.configs.reader import ACTIVATION_NAMES, ConfigReader
from ffn_widget.models.configs.text import MAX_CONFIG_BYTES, parse_config

__all__ = [
    "ACTIVATION_NAMES",
    "MAX_CONFIG_BYTES",
    "Architecture",
    "ConfigReader",
    "Entry",
    "parse_config",
]
