"""Where links lead. Controls can be enumerated, but typed values are known only from links."""

import html
import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass

from ffn_widget.common.errors import InputError
from ffn_widget.ui.link import Link
from ffn_widget.ui.spelling import as_text
from ffn_widget.ui.view import View

# A view's live-only settings that are not at their default, as pairs of name and text. After them
# come the choices that are fixed while those hold: see `state_after`.
Typed = tuple[tuple[str, str], ...]


@dataclass(frozen=True)
class LinkedState:
    """The state that a link leads to."""

    values: dict[str, str]
    typed: Typed
    errors: list[InputError]


def links_in(*markup: str) -> Iterator[str]:
    """The distinct links into the lesson, without their anchors."""
    found = (link for text in markup for link in re.findall(r'href="\?([^"#]+)', text))
    return map(html.unescape, dict.fromkeys(found))


def as_choices(view: View, changes: Mapping[str, str]) -> dict[str, str]:
    """Typed text that is an option's label, such as a recorded prompt, is that choice."""
    result = dict(changes)
    for setting in view.settings:
        typed = setting.control.replaced_by
        if setting.options and typed in changes and view.settings[typed].control.kind == "text":
            labels = setting.options(view.settings.resolve({**changes, typed: ""}).state).labels
            for value in (value for value, label in labels.items() if label == changes[typed]):
                result |= {setting.name: as_text(value), typed: ""}
    return result


def state_after(
    link: Link, view: View, values: Mapping[str, str], earlier: Typed = ()
) -> LinkedState:
    """A link that names the view decides every choice. One that clears a typed value, as a preset
    clears weights, then cannot change while that value holds, so its other options need no frames.
    """
    settings = view.settings
    resolved = Link(link.view, as_choices(view, link.settings)).follow(settings, values)
    texts = {name: as_text(value) for name, value in resolved.state.items()}
    typed = tuple(
        (s.name, texts[s.name])
        for s in settings
        if s.live_only and texts[s.name] != as_text(s.default(resolved.state))
    )
    fixed = tuple(
        (s.name, texts[s.name])
        for s in settings
        if (link.view or s.name in dict(earlier))
        and not (s.live_only or s.control.outlives_links)
        and dict(typed).keys() & set(s.control.clears)
    )
    return LinkedState(texts, typed + fixed, list(resolved.errors.values()))
