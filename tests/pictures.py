"""Makes the README's pictures from the running app: `make pictures`."""

import io

from PIL import Image

from tests.driver import Learner
from tests.servers import ROOT, chromium, panel_serve


def main():
    with panel_serve() as server, chromium() as browser:
        page = browser.new_page(viewport={"width": 1100, "height": 680})

        def picture():
            page.wait_for_timeout(300)
            return Image.open(io.BytesIO(page.screenshot())).convert("RGB")

        page.goto(server.url)
        learner, frames = Learner(page), []
        for activation in ("none", "GELU"):
            for layers in ("2 layers", "1 layer"):
                learner.choose(activation, layers)
                frames.append(picture())
        first, *rest = frames
        first.save(
            ROOT / "docs/toggle.gif", save_all=True, append_images=rest, duration=1800, loop=0
        )

        page.set_viewport_size({"width": 1200, "height": 700})
        page.goto(f"{server.url}?view=model&silence=5")
        Learner(page)
        picture().save(ROOT / "docs/model.png", optimize=True)


if __name__ == "__main__":
    main()
