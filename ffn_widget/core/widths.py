"""How wide a gated FFN is made, so that it is about as large as a plain one."""

import math


def gated_width_steps(d: int, multiplier: float, multiple: int) -> tuple[int, int, int]:
    """Llama's rule: truncate 8d/3, scale and truncate again, then round up to a multiple."""
    equal_size = 8 * d // 3
    scaled = int(multiplier * equal_size)
    return equal_size, scaled, multiple * math.ceil(scaled / multiple)
