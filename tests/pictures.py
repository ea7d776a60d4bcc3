"""Makes the README's pictures from the running app: `make pictures`."""

import io

from PIL import Image

from tests.driver import Learner
from tests.servers import ROOT, chromium, panel_serve


def main():
    with panel_serve() as server, chromium() as browser:
        page = browser.new_page(viewport={"width": 1160, "height": 720})

        def picture():
            page.wait_for_timeout(500)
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

        for view, state in {"memory": "activation=relu&expansion=1", "rewrite": ""}.items():
            page.goto(f"{server.url}?view={view}&{state}")
            Learner(page)
            picture().save(ROOT / f"docs/{view}.png", optimize=True)


if __name__ == "__main__":
    main()
