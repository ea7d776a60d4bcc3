"""Each private name of Panel, param and Bokeh that ffn_widget/live/internals.py leans on."""

import inspect
import re

import panel as pn
import param
import pytest
from bokeh.server.connection import ServerConnection
from bokeh.server.session import ServerSession
from panel.custom import JSComponent

from ffn_widget import widget
from ffn_widget.common.resources import ASSETS
from tests.helpers import ROOT

ATTRIBUTES = {
    JSComponent: ["_get_properties", "_process_bokeh_event", "_process_event", "_esm", "_rename"],
    param.Parameterized: ["_param__parameters"],
    param.parameterized: ["_syncing"],
    param.parameterized.Parameters: ["_update"],
    pn.extension: ["_loaded"],
}
SET_WHEN_MADE = {ServerSession: "_subscribed_connections", ServerConnection: "_socket"}


@pytest.mark.parametrize(
    ("owner", "name"), [(o, n) for o, names in ATTRIBUTES.items() for n in names]
)
def test_upstream_has_the_attribute(owner, name):
    assert hasattr(owner, name)


@pytest.mark.parametrize(("owner", "name"), SET_WHEN_MADE.items())
def test_upstream_sets_the_attribute(owner, name):
    assert f"self.{name}" in inspect.getsource(owner.__init__)


def test_only_the_boot_and_our_stylesheet_reach_the_model():
    w = widget()
    assert not w.is_shown
    model = w.get_root()
    assert w.is_shown and "activation" not in model.data.properties()
    assert '"first":"collapse"' in model.data.boot and len(model.stylesheets) == 1


def test_no_other_file_uses_these_names():
    names = [name for names in ATTRIBUTES.values() for name in names] + [*SET_WHEN_MADE.values()]
    python = re.compile(rf"\b({'|'.join(names)})\b")
    users = [
        p.name for p in (ROOT / "ffn_widget").rglob("*.py") if python.search(p.read_text("utf-8"))
    ]
    script = re.compile(r"\bBokeh\b[.;)]|canvas_view|_get_css_value|\.require\(")
    users += [
        f"{p.parent.name}/{p.name}"
        for p in sorted(ASSETS.rglob("*.js"))
        if script.search(re.sub(r"//.*|/\*[\s\S]*?\*/", "", p.read_text("utf-8")))
    ]
    assert users == ["internals.py", "drawing/bokeh.js", "element/bokeh.js"]
