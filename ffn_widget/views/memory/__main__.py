"""Trains the networks that ship with the lesson, and saves them."""

import numpy as np

from ffn_widget.views.memory.networks import SHIPPED, at_every_width, train
from ffn_widget.views.memory.tables import BUILT_IN, built_in

if __name__ == "__main__":
    setups = [setup for name in BUILT_IN for setup in at_every_width(built_in(name), 0)]
    np.savez_compressed(SHIPPED, allow_pickle=False, **{each.name: train(each) for each in setups})
