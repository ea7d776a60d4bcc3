"""What the Memory view claims, over many seeds, and what it costs."""

import gzip
import html
import re
import subprocess
import sys

import numpy as np
import pytest
from numpy.testing import assert_allclose

from ffn_widget import widget
from ffn_widget.export.single_file import export_html
from ffn_widget.jobs.progress import reporting_to
from ffn_widget.jobs.slow import NotReady, without_waiting
from ffn_widget.lesson.answers import Request
from ffn_widget.live.visit import Visit
from ffn_widget.ui.link import Link
from ffn_widget.views.memory.networks import Setup, at_every_width, train, trained
from ffn_widget.views.memory.tables import BUILT_IN, built_in, elements
from ffn_widget.views.memory.wall import wall_of
from tests.claims.memory import check, sentences
from tests.helpers import LESSON, Shown
from tests.test_lanes import settled

SEEDS = range(1, 9)
GENDERS = "\n".join(f"word {n}\t{('der', 'die', 'das')[n * n % 7 % 3]}" for n in range(90))


def memory(**settings):
    shown = Shown("memory", **settings)
    assert shown.errors == {}
    check(shown)
    return shown


@pytest.mark.parametrize(("table", "facts"), [("elements", 118), ("random512", 512)])
def test_the_verdicts_links_raise_the_count_until_the_table_is_full(table, facts):
    settings, counts = {"table": table, "activation": "none", "expansion": 1}, []
    while facts not in counts:
        shown = memory(**settings)
        counts.append(sum(shown.column("recalled")))
        assert counts == sorted(set(counts))
        [href] = re.findall('href="([^"]*)"', shown.pieces["html verdict"])
        settings |= Link.parse(html.unescape(href)).settings
    # From a full table, the link takes away what filled it.
    assert len(counts) >= 3 and sum(memory(**settings).column("recalled")) < facts


def recalled(**settings):
    return sum(memory(**settings).column("recalled"))


def test_the_elements_stand_where_the_periodic_table_has_them():
    symbols = [each["symbol"] for each in elements()]
    places = dict(zip(symbols, wall_of(built_in("elements")).places, strict=True))
    assert np.bincount(built_in("elements").answers).tolist() == [2, 8, 8, 18, 18, 32, 32]
    assert [symbols.index(each) + 1 for each in ("C", "Fe", "Ag", "Au", "U")] == [6, 26, 47, 79, 92]
    assert {places[each][1] for each in ("He", "Ne", "Ar", "Kr", "Xe", "Rn", "Og")} == {18}
    assert [places[each] for each in ("B", "Fe", "Ba", "Hf")] == [(2, 13), (4, 8), (6, 2), (6, 4)]
    assert len(set(places.values())) == 118


@pytest.mark.parametrize("seed", SEEDS)
def test_width_helps_only_with_an_activation(seed):
    activation = ("relu", "gelu", "gelu_tanh")[seed % 3]
    narrow, wide = (recalled(seed=seed, activation="none", expansion=n) for n in (1, 8))
    assert abs(narrow - wide) <= 1 and 32 < wide < 65
    assert wide + 15 < recalled(seed=seed, activation=activation, expansion=1) < 118
    assert recalled(seed=seed, activation=activation, expansion=4) == 118


@pytest.mark.parametrize("seed", SEEDS)
def test_no_unit_owns_a_fact_and_new_keys_get_confident_guesses(seed):
    network = trained(Setup(built_in("elements"), seed, ("relu", "gelu", "gelu_tanh")[seed % 3], 4))
    assert (network.trace.hidden > 0).sum(axis=1).min() >= 4
    lost = [~network.is_right(network.without(unit)) for unit in range(32)]
    assert np.median([len(set(network.table.wanted[each])) for each in lost]) >= 2
    assert np.median(network.needed) >= 2
    assert network.is_right(network.unseen).sum() < 42
    assert np.median(network.chances(network.unseen).max(axis=1)) > 0.9


@pytest.mark.parametrize("seed", SEEDS[:3])
def test_a_longer_table_needs_more_units(seed):
    setups = [Setup(built_in("random512"), seed, "relu", n) for n in (1, 2, 4, 8)]
    counts = [each.is_right(each.trace.output).sum() for each in map(trained, setups)]
    assert (np.diff(counts) > 30).all() and counts[-1] == 512


def test_a_silenced_unit_is_a_zero_in_the_hidden_row():
    """The quiz's state. Its answers speak of a scatter, and of most facts surviving."""
    state = {"activation": "relu", "expansion": 4}
    network = trained(Setup(built_in("elements"), 0, "relu", 4))
    hidden = network.trace.hidden * (np.arange(32) != 0)
    periods = (hidden @ network.ffn.w2 + network.ffn.b2)[:, :7].argmax(axis=1) + 1
    shown = memory(**state, silence=0)
    assert shown.column("recalled", "said") == periods.tolist()
    lost = np.flatnonzero(np.logical_not(shown.column("recalled")))
    assert 5 <= len(lost) <= 30 and len(set(network.table.wanted[lost])) >= 3
    others = np.array([memory(**state, silence=unit).column("recalled") for unit in range(1, 32)])
    assert "all-shared" in shown.says() and (others[:, lost] == 0).any(axis=0).all()


def test_another_network_has_no_silenced_unit():
    earlier = memory(silence=3).values
    for change in ({"expansion": "5"}, {"activation": "relu"}, {"table": "random256"}):
        assert LESSON.answer(Request("memory", change, earlier))["values"]["silence"] == "none"


@pytest.mark.parametrize("name", BUILT_IN)
def test_what_ships_is_what_the_core_trains(name):
    """Roundings differ between processors, and long runs amplify them. So outputs are compared."""
    setups = at_every_width(built_in(name), 0)
    assert {len(trained(each).ffn.b1) - 8 * each.expansion for each in setups} == {0}
    for setup in setups[BUILT_IN.index(name) :: 11]:
        shipped = trained(setup)
        fresh = train(setup)[: shipped.ffn.w1.size]
        assert np.corrcoef(fresh, shipped.ffn.w1.ravel())[0, 1] > 0.9, setup.name


def test_a_built_in_table_never_waits_and_a_typed_seed_trains_one_network_first():
    with without_waiting({}):
        memory(table="random512", activation="gelu_tanh", expansion=7)
        with pytest.raises(NotReady):
            Shown("memory", seed=404)
    shares = []
    with reporting_to(lambda doing, share: shares.append(share)):
        memory(seed=404)
    visit, message = Visit(LESSON), {"view": "memory", "changes": {"seed": "404", "show": "widths"}}
    reply = visit.answer(message)
    assert reply["unfinished"] and '"data widths width":[]' in "".join(reply["parts"])
    finished = settled(visit, {**message, "finish": True})
    assert '"data widths width":[8,16,' in "".join(finished["parts"])
    assert len(shares) > 10 and shares[1:] == sorted(shares[1:])


def test_ones_own_table_gets_the_width_that_it_takes():
    shown = memory(facts=GENDERS, activation="relu", show="widths")
    assert shown.column("recalled", "key")[:2] == ["word 0", "word 1"]
    assert sentences(shown, "widths")["enough"][0] <= 16 and "all" in shown.says()
    assert max(shown.column("widths", "none")) < 75
    assert "small" in memory(facts="a,x\nb,y\nc,x", activation="none").says()


def test_the_widget_gives_the_chosen_facts_rows():
    shown = widget("memory", activation="relu", fact="Gold")
    assert shown.output[:7].argmax() + 1 == 6
    assert_allclose(shown.hidden, memory(activation="relu", fact=79).column("units"), atol=0.051)
    shown.silence = unit = int(shown.hidden.argmax())
    assert shown.hidden[unit] == 0


@pytest.mark.exhaustive
def test_its_frames_add_under_400_kb_to_an_export():
    without, with_it = (
        len(gzip.compress(export_html(LESSON, views, {}, "quiz").encode(), 6))
        for views in (["quiz"], ["quiz", "memory"])
    )
    assert with_it - without < 390_000  # Its style and script, which both hold, take the rest.


def test_it_trains_without_bokeh_and_scipy():
    program = (
        "import sys; sys.modules.update(bokeh=None, scipy=None)\n"
        "from ffn_widget.views import Course, build_view\n"
        "view = build_view('memory', Course())\n"
        "state = view.settings.resolve({'seed': '1'}).state\n"
        "[part(state) for part in view.parts]"
    )
    subprocess.run([sys.executable, "-c", program], check=True)
