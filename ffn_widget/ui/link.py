"""A link into the lesson: how it is read, how it is written, and where it leads.

state/link.js reads links as this does, and transport/stored.js follows them without Python.
tests/link_cases.toml holds the cases that both sides must agree on.
"""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from urllib.parse import parse_qsl, urlencode

from ffn_widget.ui.settings import Offer, Resolved, ViewSettings

# These parameters are about the page. All others but `view` are settings.
PAGE_PARAMETERS = ("embed", "theme", "tour", "present", "figure", "settings", "notation", "lang")

_BEFORE_QUERY = re.compile(r"^(\w+://[^?]*|[^=?]*)\?")  # A later ? belongs to a sentence.
_ANCHOR = re.compile(r"#([A-Za-z][\w-]*)$")


def parameters(address: str) -> list[tuple[str, str]]:
    """The names and values in a whole address, or in its query alone, in order."""
    query = _BEFORE_QUERY.sub("", _ANCHOR.sub("", address)).replace("&amp;", "&")
    return [(name.strip().lower(), text) for name, text in parse_qsl(query, keep_blank_values=True)]


@dataclass(frozen=True)
class Link:
    view: str = ""  # Without one, the link changes the view that is open.
    settings: Mapping[str, str] = field(default_factory=dict)
    page: Mapping[str, str] = field(default_factory=dict)
    anchor: str = ""  # what it brings into sight

    @classmethod
    def parse(cls, address: str) -> "Link":
        """An address bar also holds the other views' choices, as `view.name`. They are left out."""
        given = {name: text for name, text in parameters(address) if "." not in name}
        view, anchor = given.pop("view", "").strip().lower(), _ANCHOR.search(address)
        page = {name: given.pop(name) for name in PAGE_PARAMETERS if name in given}
        return cls(view, given, page, anchor[1] if anchor else "")

    @property
    def query(self) -> str:
        view = {"view": self.view} if self.view else {}
        return urlencode({**view, **self.settings, **self.page}, safe=",;")

    @property
    def href(self) -> str:
        return f"?{self.query}#{self.anchor}" if self.anchor else f"?{self.query}"

    def follow(self, settings: ViewSettings, earlier: Mapping[str, str]) -> Resolved:
        """The state that the link leads to, given its view's settings and the earlier choices.

        A link without a view changes what it names, and nothing else. One with a view opens that
        view afresh: only the settings that outlive links stay, such as a learner's sentence.
        If the link does not fit one of those (a fourth token, of three words), that one gives way.
        """
        changes = settings.with_cleared(self.settings)
        if not self.view:
            return settings.resolve(changes, earlier)

        def keeping(keys: set[str]) -> Resolved:
            return settings.resolve(changes, {key: earlier[key] for key in keys & earlier.keys()})

        lasting = [set(setting.keys) for setting in settings if setting.control.outlives_links]
        kept = set[str]().union(*lasting)
        if _fits(resolved := keeping(kept)):
            return resolved
        return next(filter(_fits, (keeping(kept - keys) for keys in lasting)), resolved)


def _fits(resolved: Resolved) -> bool:
    return all(isinstance(error, Offer) for error in resolved.errors.values())
