"""Networks of small whole numbers to start from. captions.html says what to find in each."""

from dataclasses import dataclass, replace

from ffn_widget.common.language import N_
from ffn_widget.core.activations import ActivationName

Row = tuple[float, ...]
Matrix = tuple[Row, ...]

CORNERS: Matrix = ((0, 0), (0, 1), (1, 0), (1, 1))
XOR: Row = (0, 1, 1, 0)


@dataclass(frozen=True)
class Preset:
    label: str
    w1: Matrix
    b1: Row
    w2: Matrix
    points: Matrix  # values of x that are worth a look
    first: int = 0  # the point that it opens on
    b2: Row = (0, 0)
    target: Row = (0, 0)
    wanted: Matrix = ()  # in place of `target`: the output that its task asks for at each corner
    point_names: tuple[str, ...] = ()
    activation: ActivationName = "relu"
    window: tuple[float, float] = (-3, 3)  # of the input plane, both ways

    def target_at(self, x: Row) -> Row:
        """Between the corners, the nearest one's."""
        return (
            self.wanted[CORNERS.index(tuple(int(v > 0.5) for v in x))]
            if self.wanted
            else self.target
        )


_XOR = Preset(
    "XOR",
    w1=((1, 1), (1, 1)),
    b1=(0, -1),
    w2=((1, 0), (-2, 1)),
    points=CORNERS,
    first=0,  # the one corner where ReLU switches a unit off
    wanted=((0, 0), (1, 0), (1, 0), (0, 1)),  # XOR, and what unit 2 gives
    window=(-1, 2),
)
PRESETS = {
    "unit": Preset(
        N_("One unit"),
        w1=((2,), (1,)),
        b1=(-1,),
        w2=((1, -1),),
        points=((1, 1), (-1, 1), (0, 1)),
        target=(1, 0),
    ),
    "abs": Preset(
        N_("Absolute value"),
        w1=((1, -1), (0, 0)),
        b1=(0, 0),
        w2=((1, 1), (-1, 1)),
        points=((2, 1), (-2, 1), (0, 1)),
    ),
    "xor": _XOR,
    "bump": Preset(
        N_("A bump"),
        w1=((1, 1, 1, -1), (0, 0, 0, 0)),
        b1=(2, 0, -2, 0),
        w2=((0, 1), (1, -2), (0, 1), (-1, 0)),
        points=((-3, 1), (0, 1), (1, 1), (3, 1)),
        first=2,
    ),
    "dead": Preset(
        N_("A dead unit"),
        w1=((1, -1, -1), (1, 1, 0)),
        b1=(1, 1, -4),
        w2=((1, 0), (0, 1), (1, 0)),
        points=((1, 1), (-2, 0), (2, 0)),
        target=(1, 0),
    ),
    "challenge": replace(_XOR, label=N_("Challenge"), activation="none", first=3),
    "fact": Preset(
        N_("One fact"),
        w1=((1,), (1,)),
        b1=(-1,),
        w2=((1, 0),),
        points=CORNERS,
        first=3,
        wanted=((0, 0), (0, 0), (0, 0), (1, 0)),
        point_names=(N_("neither"), N_("Jordan"), N_("Michael"), N_("both")),
        window=(-1, 2),
    ),
}
