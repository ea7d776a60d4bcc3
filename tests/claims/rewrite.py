"""The rewrite view's verdict, against the table beside it, and its picture of the change."""

import numpy as np

from tests.claims.controls import check_judgement, percents, sentence, table, tenths


def works(old, new):
    return new >= 2 * old and new - old >= 50


def check(shown):
    says, (_, _, _, before, after, _) = shown.says("verdict"), table(shown)[0]
    rose = check_judgement(shown, works, lambda old, new: 4 * abs(new - old) >= old)
    assert len(says & {"weak", "alike", "unnamed"}) == (not rose or "unnamed" in says)
    for name in says & {"weak", "alike"}:
        [goal] = percents(sentence(shown, name))
        assert works(tenths(before), tenths(goal)) == (name == "weak")
    if "another-leads" in says:
        assert percents(sentence(shown, "another-leads"))[0] >= after
    key, value, change = (np.array(shown.column(n, "image")[0]) for n in ("key", "value", "change"))
    np.testing.assert_allclose(change, key @ value, atol=0.016)
