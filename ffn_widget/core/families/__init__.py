"""From a model's config to its architecture: the sizes, and each tensor that they call for."""

from ffn_widget.core.families.architecture import Architecture, Entry, Experts, Group
from ffn_widget.core.families.reader import ACTIVATION_NAMES, ConfigReader
from ffn_widget.core.families.text import MAX_CONFIG_BYTES, parse_config

__all__ = [
    "ACTIVATION_NAMES",
    "MAX_CONFIG_BYTES",
    "Architecture",
    "ConfigReader",
    "Entry",
    "Experts",
    "Group",
    "parse_config",
]
