"""What people and their tools write, respelled as CommonMark. Every line keeps its number."""

import re

from ffn_widget.reading.pasted import as_typed

BOX = re.compile(r"\[ *([xX]?) *\](?![(\[]) *")  # with which an answer begins
# Without a key at its start, it is two rules around a slide.
FRONT_MATTER = re.compile(
    r"\A\s*--- *\n((?: *\n|#(?!# ).*\n)*[\"']?\w[\w .\"'-]*:(?:\s.*)?\n(?:.*\n)*?)"
    r"(?:---+|\.\.\.) *$",
    re.MULTILINE,
)
_CODE = rf"{FRONT_MATTER.pattern}|(?P<fence>`{{3,}}|~{{3,}})(?s:.*?)(?P=fence)|`[^`\n]+`"
_IMAGE = r"\.(?i:png|jpe?g|gif|webp|svg)"
_RESPELLINGS = {
    r"^##(?=[^\W\d])": "## ",
    rf"^(?P<indent> {{0,3}}|[ >]*> ?)(-|[–•][ \t]*)(?={BOX.pattern})": r"\g<indent>- ",
    # A pause shows nothing, and a rule between slides would make a title of the line above it.
    r"^\. \. \. *$|^(-{3,}|\*{3,}|_{3,}) *(?=\n\s*^##? )": "",
    # A link may hold a sentence, and an image's name may hold spaces.
    rf'\]\( *(?P<address>\?[^()<>\n"]*?|[^()<>\n"]+{_IMAGE}) *\)': r"](<\g<address>>)",
    # This is Obsidian's image. A number after a bar is its width.
    rf"!\[\[(?P<name>[^][|\n]+{_IMAGE})(\|(?P<alt>[^][|\n]*?))??(\|\d+(x\d+)?)?\]\]": (
        r'![](<\g<name>>){fig-alt="\g<alt>"}'
    ),
}
# `#word` is a title only at the very top. Elsewhere it is a tag.
_CRAMPED_TITLE = re.compile(rf"({FRONT_MATTER.pattern}|\A)\s*^#(?=[^\W\d][^#\n]*$)", re.MULTILINE)


def as_commonmark(text: str) -> str:
    text = as_typed(re.sub("[\u200b\ufeff]", "", text), "markdown", "md")
    for pattern, replacement in _RESPELLINGS.items():
        text = _outside_code(pattern, replacement, text)
    return _CRAMPED_TITLE.sub(r"\g<0> ", text)


def _outside_code(pattern: str, replacement: str, text: str) -> str:
    either = re.compile(f"(?P<code>{_CODE})|{pattern}", re.MULTILINE)
    return either.sub(lambda found: found["code"] or found.expand(replacement), text)
