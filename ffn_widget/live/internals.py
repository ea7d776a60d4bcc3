"""All that the package knows of Panel's, param's and Bokeh's insides.

Each class or function here supplies one thing that their public interfaces lack.
tests/test_internals.py checks each private name, so that an upgrade that moves one fails there.
"""

from collections.abc import Callable, Collection, Mapping
from contextlib import AbstractContextManager
from typing import Any

import panel as pn
import param
from bokeh.document import Document
from panel.custom import JSComponent
from panel.io.state import set_curdoc
from param.parameterized import Parameters, _syncing

from ffn_widget.export.packing import content_name

# param: a hook that sees a whole update, and writing without unlinking a reference.

Update = Callable[[Mapping[str, Any]], Any]  # param's own. It returns what `with` undoes it by.


class _HookedParameters(Parameters):
    """What `component.param` is. It hands each update to `component.around_update`."""

    def update(self, given: Any = (), /, **values: Any) -> Any:
        component: Any = self.self
        return component.around_update(dict(given, **values), super().update)

    def _update(self, given: Any = (), /, **values: Any) -> Any:
        """param calls this itself when references change, and at the end of a `with` block."""
        component: Any = self.self
        return component.around_update(dict(given, **values), super()._update)


class _ParamAttribute:
    """As param's own `.param`, but an instance gets `_HookedParameters`."""

    def __get__(self, instance: Any, cls: Any) -> Any:
        return cls._param__parameters if instance is None else _HookedParameters(cls, self=instance)


def keeping_references(owner: "Component", names: Collection[str]) -> AbstractContextManager[None]:
    """Setting one of these parameters would otherwise unlink it from the reference it follows."""
    return _syncing(owner, set(names))  # It would write into a dict.


# Panel: a component whose only traffic is messages.


class Component(JSComponent):
    """A component that speaks in messages, which Panel does not debounce as it does properties.

    A subclass supplies `around_update` and `opening`, and takes `class_attributes`.
    """

    boot = param.String(doc="JSON: the page and its first frame, so that it needs no round trip.")

    param = _ParamAttribute()

    def around_update(self, given: dict[str, Any], update: Update) -> Any:
        """Stands in for every `param.update`. A watcher would come too late to refuse one."""
        return update(given)

    def opening(self, document: Document | None) -> tuple[str, str]:
        """The `boot` and the stylesheet for one more place where this is shown."""
        raise NotImplementedError

    @property
    def is_shown(self) -> bool:
        return bool(self._models)

    def _get_properties(self, doc: Document | None) -> dict[str, Any]:
        """Panel calls this once for each place where the component is shown."""
        properties: dict[str, Any] = super()._get_properties(doc)
        properties["data"].boot, stylesheet = self.opening(doc)
        # Panel's own stylesheets are of no use here, and come from a CDN whenever the websocket
        # reaches another process than the page did. Only those that a user gave as text stay.
        given = [sheet for sheet in self.stylesheets if isinstance(sheet, str)]
        # Panel would compile the script anew in each browser, unless it is a bundle with a name.
        bundle = content_name(str(self._esm).encode())
        return properties | {"stylesheets": [stylesheet, *given], "bundle": bundle}

    def _process_bokeh_event(self, doc: Any, event: Any) -> None:
        """As Panel's, less its busy indicator, which takes an eighth of a click's time."""
        with set_curdoc(doc):
            _send_without_delay(doc)
            self._process_event(event)


def class_attributes(script: str, kept_in_python: Collection[str]) -> dict[str, Any]:
    """What gives a component its script, and keeps parameters off the wire."""
    return {"_esm": script, "_rename": dict.fromkeys(kept_in_python)}


def load_panel_once() -> None:
    """In a notebook, each `pn.extension()` puts all of Panel's scripts into the page again."""
    if not pn.extension._loaded:
        pn.extension()


# Bokeh: the websocket.


def _send_without_delay(document: Any) -> None:
    """Bokeh writes a message in three pieces, and TCP would hold the last back for up to 40 ms.

    Bokeh 3.10 has a flag for this, but it is the server's, and a widget does not start its server.
    """
    session = getattr(document.session_context, "session", None)  # A notebook has none.
    for connection in session._subscribed_connections if session else ():
        # Under Panel's ASGI server the socket is not Tornado's, and already sends at once.
        if socket := getattr(connection._socket, "ws_connection", None):
            socket.set_nodelay(True)
