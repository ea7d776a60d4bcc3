"""The rewrite view's verdict, against the table beside it, and its picture of the change."""

import numpy as np

from tests.claims.controls import check_judgement, percents, sentence, table, tenths


def works(old, new):
    return new >= 2 * old and new - old >= 50


def check(shown):
    says, new = shown.says("verdict"), table(shown)[0]
    rose = check_judgement(shown, works, lambda old, new: 4 * abs(new - old) >= old)
    obstacles = says & {"weak", "alike", "spelling", "unnamed"}
    assert len(obstacles) == (not rose or "unnamed" in says)
    for name in says & {"weak", "alike"}:
        [goal] = percents(sentence(shown, name))
        assert works(tenths(new.before), tenths(goal)) == (name == "weak")
    if "another-leads" in says:
        assert percents(sentence(shown, "another-leads"))[0] >= new.after
    if "old" in says:
        before, after = percents(sentence(shown, "old"))
        assert before >= new.before and ("another-leads" in says or after <= new.after)
        assert ("→" in sentence(shown, "old")) == ("another-leads" not in says)
    picture = np.array(shown.column("change", "image")[0])
    np.testing.assert_allclose(picture[2:, 2:], picture[2:, :1] @ picture[:1, 2:], atol=0.006)
