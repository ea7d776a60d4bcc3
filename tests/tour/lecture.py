"""A ten-step lecture as a Quarto user writes it, with its two images."""

import shutil
from pathlib import Path

from PIL import Image, ImageDraw

_BLOCK = """<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 200 60" font-size="12">
<path d="M10 10h80v40h-80zM90 30h20M110 10h80v40h-80z" fill="none" stroke="black"/>
<text x="24" y="34">Attention</text><text x="138" y="34">FFN</text></svg>"""


def write_lecture(folder):
    (folder / "images").mkdir()
    (folder / "images/block.svg").write_text(_BLOCK)
    plot = Image.new("RGB", (1200, 800), "white")
    ImageDraw.Draw(plot).line([(50, 700), (600, 700), (1150, 100)], "black", 12)
    plot.save(folder / "images/relu.png")
    return Path(shutil.copy(Path(__file__).with_name("lecture.qmd"), folder))
