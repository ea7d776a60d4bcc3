"""Keeps the translations in step with the English: `python -m ffn_widget.cli.catalogues [CODE]`.

It brings each language's messages.po up to date, and lists what is left to translate.
"""

import hashlib
import re
import sys
import tomllib
from collections import Counter
from collections.abc import Iterator
from functools import cache

from babel.messages import Catalog, Message
from babel.messages.extract import extract_from_file
from babel.messages.pofile import write_po

from ffn_widget.common import language
from ffn_widget.common.resources import ASSETS, PACKAGE

_TEMPLATES = "jinja2.ext:babel_extract"
_METHODS = {".py": "python", ".js": "javascript"} | dict.fromkeys(
    (".html", ".xml", ".txt"), _TEMPLATES
)
_TOML_KEYS = ("question", "title", "ask", "text", "why")  # whose values a learner reads
_PROSE = ("page/*.md", "tour/*.md", "views/*/*.md")
# What a translation must keep: values, tags, equations, template code and the targets of links.
_KEPT = re.compile(
    r"%\(\w+\)s|</?\w[^>]*>|\{\{.*?\}\}|\{%.*?%\}|\$[^$\n]+\$|\]\([^)]*\)|- \[[ x]\]"
)


def _in_toml(value: object, key: str = "") -> Iterator[str]:
    if isinstance(value, dict):
        for name, each in value.items():
            yield from _in_toml(each, name)
    elif isinstance(value, list):
        for each in value:
            yield from _in_toml(each, key)
    elif isinstance(value, str) and key in _TOML_KEYS:
        yield value


@cache
def originals() -> Catalog:
    """Every marked text of the package and its assets."""
    found = Catalog()
    sources = [*PACKAGE.rglob("*.py"), *ASSETS.rglob("*.*")]
    for path in sorted(p for p in sources if language.FOLDER not in p.parents):
        place = path.relative_to(ASSETS if ASSETS in path.parents else PACKAGE).as_posix()
        if path.suffix == ".toml":
            for text in _in_toml(tomllib.loads(path.read_text("utf-8"))):
                found.add(text, locations=[(place, 0)])
        elif method := _METHODS.get(path.suffix):
            options = {"trimmed": "true", "newstyle_gettext": "true", "silent": "false"}
            marked = extract_from_file(method, path, comment_tags=["Translators:"], options=options)
            for _line, message, comments, context in marked:
                found.add(message, locations=[(place, 0)], auto_comments=comments, context=context)
    return found


def prose_files() -> list[str]:
    return sorted(p.relative_to(ASSETS).as_posix() for each in _PROSE for p in ASSETS.glob(each))


def stamp(name: str) -> str:
    """The first line of a translated file, which says what it was translated from."""
    digest = hashlib.sha256((ASSETS / name).read_text("utf-8").encode()).hexdigest()[:12]
    return f"<!-- from {digest} -->"


def _differences(original: str, translation: str) -> str:
    wanted, given = (Counter(_KEPT.findall(text)) for text in (original, translation))
    lacks, adds = (" ".join(each) for each in (wanted - given, given - wanted))
    return "; ".join(filter(None, [lacks and f"it lacks {lacks}", adds and f"it adds {adds}"]))


def _forms(text: object) -> list[str]:
    return [str(each) for each in text] if isinstance(text, tuple | list) else [str(text or "")]


def _fault(original: Message, translation: Message | None) -> str:
    if translation is None or not all(_forms(translation.string)):
        return "it is not translated"
    if translation.fuzzy or _forms(translation.id) != _forms(original.id):
        return "its English has changed"
    if dict(original.locations).keys() != dict(translation.locations).keys():
        return "it has moved"
    faults = (
        [_differences(e, form) for e in _forms(original.id)] for form in _forms(translation.string)
    )
    return next((each[-1] for each in faults if all(each)), "")


def faults(code: str) -> Iterator[str]:
    """What is missing or outdated in a language, or has other values than the English."""
    catalogue = language.catalogue(code)
    for message in filter(lambda each: each.id, originals()):
        if fault := _fault(message, catalogue.get(message.id, message.context)):
            yield f"{code}/messages.po, “{_forms(message.id)[0]}”: {fault}."
    for name in prose_files():
        path = language.FOLDER / code / name
        first, _, text = path.read_text("utf-8").partition("\n") if path.exists() else ("", "", "")
        if first != stamp(name):
            yield f"{code}/{name}: translate today's {name}, under the line {stamp(name)}"
        elif fault := _differences((ASSETS / name).read_text("utf-8"), text):
            yield f"{code}/{name}: {fault}."


def update(code: str) -> None:
    path = language.FOLDER / code / "messages.po"
    tag = language.languages()[code].tag.replace("-", "_")
    catalogue = language.catalogue(code) if path.exists() else Catalog(locale=tag, fuzzy=False)
    catalogue.update(originals(), update_creation_date=False)
    with path.open("wb") as file:
        write_po(file, catalogue, width=0, ignore_obsolete=True, include_lineno=False)


if __name__ == "__main__":
    for code in sys.argv[1:] or list(language.languages())[1:]:
        update(code)
        print(*faults(code), sep="\n")
