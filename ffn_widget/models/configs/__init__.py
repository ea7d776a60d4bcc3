"""From a model's config to its architecture: the sizes, and each tensor that they call for."""

from ffn_widget.models.configs.architecture import Architecture, Entry, Experts, Group
from ffn_widget.models.configs.reader import ACTIVATION_NAMES, ConfigReader
from ffn_widget.models.configs.text import MAX_CONFIG_BYTES, parse_config
from ffn_widget.models.configs.unknown import UnknownFamily

__all__ = [
    "ACTIVATION_NAMES",
    "MAX_CONFIG_BYTES",
    "Architecture",
    "ConfigReader",
    "Entry",
    "Experts",
    "Group",
    "UnknownFamily",
    "parse_config",
]
