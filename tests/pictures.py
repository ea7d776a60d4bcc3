"""Makes the pictures of the README and of docs/figures.md from the running app: `make pictures`."""

import io
import shutil

from PIL import Image, ImageDraw, ImageFont, ImageOps

from tests.driver import READY, Learner
from tests.figures import FIGURES
from tests.servers import ROOT, chromium, panel_serve

DOCS = ROOT / "docs"
GALLERY = "## Every figure\n"  # The last section of figures.md is written here.
TILE, LABEL = (400, 250), 30  # px. The docs show a tile at two thirds of this size.
FRAME, MOTION, REST = 80, 800, 1500  # ms
CLICKS = ["1 layer", "2 layers", "none", "1 layer", "2 layers", "GELU"]


def screenshot(subject, **options):
    return Image.open(io.BytesIO(subject.screenshot(**options))).convert("RGB")


def opened(page, address):
    page.goto(address)
    page.wait_for_selector(READY, timeout=300_000)  # Training opens only once it has trained.
    page.wait_for_timeout(MOTION)
    return Learner(page)


def record_the_collapse(page, url):
    """The page's clock is stepped by hand, so that a slow machine records the same motion."""
    page.clock.install(time=0)
    page.set_viewport_size({"width": 860, "height": 720})
    learner = opened(page, f"{url}?settings=activation,layers,token")
    page.locator(".toolbar").evaluate("(toolbar) => (toolbar.hidden = true)")
    page.clock.pause_at(3600)
    frames, durations = [screenshot(page)], [REST]
    height = page.locator(".lesson").bounding_box()["height"]
    for name in CLICKS:
        learner.role("radio", name).dispatch_event("click")
        for _ in range(MOTION // FRAME):
            page.wait_for_timeout(100)  # The server answers in real time.
            page.clock.run_for(FRAME)
            frames.append(screenshot(page))
            durations.append(FRAME)
        durations[-1] = REST
        height = max(height, page.locator(".lesson").bounding_box()["height"])
    assert page.locator("[data-fault]").is_hidden()
    frames = [frame.crop((0, 0, frame.width, height + 8)) for frame in frames[:-1]]
    # With one palette for all frames, the file holds only what changes.
    sample = Image.new("RGB", (frames[0].width, 2 * frames[0].height))
    for place, frame in enumerate((frames[0], frames[len(frames) // 2])):
        sample.paste(frame, (0, place * frame.height))
    palette = sample.quantize(40, Image.Quantize.MAXCOVERAGE, kmeans=8)
    first, *rest = (frame.quantize(palette=palette, dither=Image.Dither.NONE) for frame in frames)
    first.save(DOCS / "toggle.gif", save_all=True, append_images=rest, duration=durations, loop=0)


def save_small(picture, path):
    picture.quantize(128, Image.Quantize.FASTOCTREE).save(path, optimize=True)


def tile(picture, name):
    """The picture without its margins, under its name."""
    picture = picture.crop(ImageOps.invert(picture).getbbox())
    picture = ImageOps.contain(picture, (TILE[0] - 16, TILE[1] - LABEL - 12))
    result = Image.new("RGB", TILE, "white")
    result.paste(picture, ((TILE[0] - picture.width) // 2, (TILE[1] + LABEL - picture.height) // 2))
    draw = ImageDraw.Draw(result)
    draw.rectangle((0, 0, TILE[0], LABEL), "#e6e8ec")
    draw.rectangle((0, 0, TILE[0] - 1, TILE[1] - 1), outline="#c9cdd4")
    draw.text((8, LABEL / 2), name, "black", ImageFont.load_default(19), "lm")
    return result


def draw_the_gallery(page, url):
    page.set_viewport_size({"width": 660, "height": 720})
    shutil.rmtree(DOCS / "figures", ignore_errors=True)
    (DOCS / "figures").mkdir()
    images = []
    for view, names in FIGURES.items():
        for name in names:
            opened(page, f"{url}?view={view}&figure={name}&settings=none")
            file = f"figures/{view}-{name}.png"
            # A label may reach into the page's margin.
            across = {"x": 0, "width": page.viewport_size["width"]}
            box = page.locator(".view:not([hidden])").bounding_box() | across
            picture = screenshot(page, clip=box, full_page=True)
            save_small(tile(picture, f"view={view}  figure={name}"), DOCS / file)
            images.append(f'<img src="{file}" alt="{view}: {name}" width="{TILE[0] * 2 // 3}">\n')
    text = (DOCS / "figures.md").read_text("utf-8").partition(GALLERY)[0]
    (DOCS / "figures.md").write_text(f"{text}{GALLERY}\n{''.join(images)}", "utf-8")


def main():
    with panel_serve() as server, chromium() as browser:
        record_the_collapse(browser.new_page(), server.url)
        page = browser.new_page(viewport={"width": 1160, "height": 720})
        for view, state in {"memory": "activation=relu&expansion=1", "rewrite": ""}.items():
            opened(page, f"{server.url}?view={view}&{state}")
            save_small(screenshot(page), DOCS / f"{view}.png")
        draw_the_gallery(page, server.url)


if __name__ == "__main__":
    main()
