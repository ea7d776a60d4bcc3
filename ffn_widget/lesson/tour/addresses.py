"""Which of a teacher's links lead into the lesson, which to the web, and which nowhere."""

import re
from difflib import get_close_matches
from functools import cache
from urllib.parse import urlsplit

from ffn_widget.common.errors import InputError, quoted
from ffn_widget.common.resources import ASSETS
from ffn_widget.lesson.tour.steps import WrittenLink
from ffn_widget.ui.link import Link, parameters
from ffn_widget.views import VIEWS


@cache
def view_anchors() -> set[str]:
    layouts = "".join(path.read_text("utf-8") for path in ASSETS.glob("views/*/*.html"))
    return set(re.findall(r'data-anchor="([\w-]+)"', layouts))


def read_address(address: str, line: int) -> WrittenLink | int | str | None:
    """A state of the lesson, the number of a step, an address on the web, or None of these."""
    try:
        url = urlsplit(address)
    except ValueError as error:
        raise InputError(f"The link {quoted(address)} is not an address.") from error
    pairs, link = parameters(f"?{url.query}"), Link.parse(f"?{url.query}")
    query, view = dict(pairs), link.view
    on_the_web = url.scheme in ("http", "https") and bool(url.netloc)
    # Other sites have a `view` too. A misspelt one of ours should still be caught.
    ours = view and (url.path.endswith("/app") or get_close_matches(view, VIEWS, cutoff=0.85))
    if url.scheme == "mailto" or (on_the_web and not ours):
        return address
    pasted = view and (on_the_web or url.scheme == "file" or not (url.scheme or url.netloc))
    is_anchor = address.startswith("#") and url.fragment in view_anchors()
    if not (pasted or is_anchor or (address.startswith("?") and (query or url.fragment))):
        return None
    if list(query) == ["tour"] and re.fullmatch(r"[0-9]{1,4}", query["tour"]):
        return int(query["tour"])
    for name, text in pairs:
        if text != query[name]:
            raise InputError(f"The link {quoted(address)} gives {quoted(name)} two values.")
    if not re.fullmatch(r"[\w-]*", url.fragment):
        raise InputError(f"The link {quoted(address)} has a # in it. Write that as %23.")
    # The page's other parameters, such as its theme, belong to whoever opens it.
    named = link.page.keys() & {"figure", "settings", "notation"}
    page = {name: "".join(link.page[name].lower().split()) for name in sorted(named)}
    if not (view or link.settings or page or url.fragment):
        raise InputError(
            f"The link {quoted(address)} changes no setting. Put that in the page’s own address."
        )
    return WrittenLink(view, link.settings, page, url.fragment, line)
