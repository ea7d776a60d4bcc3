"""Which of a teacher's links lead into the lesson, which to the web, and which are refused."""

import re
from difflib import get_close_matches
from urllib.parse import parse_qsl, urlsplit

from ffn_widget.errors import InputError, quoted
from ffn_widget.tour.steps import Link
from ffn_widget.views import VIEWS

# Share and the address bar add these. They belong to whoever opens the page.
_OF_THE_PAGE = ("embed", "theme", "tour", "present", "figure", "notation")


def read_address(address: str, line: int) -> Link | int | None:
    """A state of the lesson, the number of a step, or None for a page on the web."""
    try:
        url = urlsplit(address.replace("&amp;", "&"))
    except ValueError as error:
        raise InputError(f"The link {quoted(address)} is not an address.") from error
    pairs = [(n.strip().lower(), text) for n, text in parse_qsl(url.query, keep_blank_values=True)]
    query = dict(pairs)
    view = query.get("view", "").strip().lower()
    on_the_web = url.scheme in ("http", "https") and bool(url.netloc)
    # Other sites have a `view` too. A misspelt one of ours should still be caught.
    ours = view and (url.path.endswith("/app") or get_close_matches(view, VIEWS, cutoff=0.85))
    if on_the_web and not ours:
        return None
    pasted = view and (on_the_web or url.scheme == "file" or not (url.scheme or url.netloc))
    if not (pasted or (address.startswith("?") and query)):
        raise InputError(
            f"The link {quoted(address)} is refused. A link can lead into the lesson, like "
            "?view=collapse&layers=1, or to a page that begins with https:// or http://."
        )
    if list(query) == ["tour"] and re.fullmatch(r"[0-9]{1,4}", query["tour"]):
        return int(query["tour"])
    for name, text in pairs:
        if text != query[name]:
            raise InputError(f"The link {quoted(address)} gives {quoted(name)} two values.")
    if not re.fullmatch(r"[\w-]*", url.fragment):
        raise InputError(f"The link {quoted(address)} has a # in it. Write that as %23.")
    # The address bar also holds the other views' settings, as `view.name`.
    settings = {n: t for n, t in pairs if n not in ("view", *_OF_THE_PAGE) and "." not in n}
    if not (view or settings):
        raise InputError(
            f"The link {quoted(address)} changes no setting. Put that in the page’s own address."
        )
    return Link(line, view, settings, url.fragment)
