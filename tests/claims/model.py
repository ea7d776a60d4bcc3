"""The model view's verdict, against the tables beside it."""

import html
import re

from tests.claims.controls import check_judgement, markup, percents, sentence, table


def rows(shown):
    """Each control's kind, prompt, followed word, and percentages before and after."""
    return [line[:5] for line in table(shown)[1:] if not line.is_further]


def likeliest(shown, slot):
    pairs = re.findall(r"<bdi>(.*?)</bdi>.*?<td>([\d.]+)%", markup(shown, slot))
    return [(html.unescape(word), float(percent)) for word, percent in pairs]


def check(shown):
    says, (_, _, word, before, after, *_) = shown.says("verdict"), table(shown)[0]
    assert (word, before) == likeliest(shown, "before")[0]
    if shown.values["silence"] == "0" and shown.values["swap"] == "trained":
        assert says == {"predicts"} and f'data-word="{word}"' in sentence(shown, "predicts")
        assert before in percents(sentence(shown, "predicts"))
        assert all(line.after is None for line in table(shown))
        return

    leaders = likeliest(shown, "after")
    assert after == dict(leaders)[word] if word in dict(leaders) else after <= leaders[-1][1]
    assert ("leads" in says) == (leaders[0][0] == word) != ("another-leads" in says)
    if "another-leads" in says:
        said = sentence(shown, "another-leads")
        assert f'data-word="{leaders[0][0]}"' in said and leaders[0][1] in percents(said)
    fell = check_judgement(
        shown,
        works=lambda old, new: 0 < old >= 2 * new,
        moves_far=lambda old, new: not old / 2 < new < 2 * old,
    )
    assert says & {"rose", "weak"} == (set() if fell else {"rose" if after > before else "weak"})
    assert any(row[0] == "random" for row in rows(shown)) == (shown.values["silence"] != "0")
