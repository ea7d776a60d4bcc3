"""A made-up language: the English with every letter marked, and a third longer.

Whatever still reads as English in it was never offered for translation.
"""

import re
import shutil
from string import ascii_letters

from babel.messages import Catalog
from babel.messages.pofile import write_po

from ffn_widget.cli import catalogues
from ffn_widget.common import language

CODE = "xx"
_MARKED = str.maketrans(ascii_letters, "áƀçðéƒĝĥíĵķļɱñóþɋŕšţúṽŵẋýžÁƁÇÐÉƑĜĤÍĴĶĻṀÑÓÞɊŔŠŢÚṼŴẊÝŽ")
_NOT_WORDS = re.compile(r"(%\(\w+\)s|%%|<[^>]*>|&\w+;|\$[^$]+\$)")


def made_up(text):
    def longer(word):
        return (word[0] + word[0][-1] * round(len(word[0]) / 3)).translate(_MARKED)

    pieces = _NOT_WORDS.split(text)
    return "".join(p if n % 2 else re.sub("[A-Za-z]+", longer, p) for n, p in enumerate(pieces))


def install(folder):
    """Makes it the one language beside English, as a translator would add it."""
    shutil.copytree(language.FOLDER / language.ORIGINAL, folder / language.ORIGINAL)
    (folder / CODE).mkdir()
    (folder / CODE / "about.toml").write_text('name = "Ṁáðé úþ"\ntag = "en-XA"', encoding="utf-8")
    catalogue = Catalog(locale="en", fuzzy=False)
    for each in filter(lambda message: message.id, catalogues.originals()):
        text = tuple(map(made_up, each.id)) if each.pluralizable else made_up(each.id)
        catalogue.add(each.id, text, each.locations, context=each.context)
    with (folder / CODE / "messages.po").open("wb") as file:
        write_po(file, catalogue)
