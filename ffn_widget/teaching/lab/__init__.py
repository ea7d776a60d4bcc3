"""A lab in which students write the FFN themselves. `check` tests what they wrote."""

from ffn_widget.teaching.lab.checking import check
from ffn_widget.teaching.lab.result import Result

__all__ = ["Result", "check"]
