"""All that the package knows of Panel's, param's and Bokeh's insides.

tests/test_internals.py checks each name, so that an upgrade that moves one fails there.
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

Update = Callable[[Mapping[str, Any]], Any]


class _Intercepted(Parameters):
    def update(self, given: Any = (), /, **values: Any) -> Any:
        owner: Any = self.self
        return owner.intercept(dict(given, **values), super().update)

    def _update(self, given: Any = (), /, **values: Any) -> Any:
        """What param itself calls, for references and at the end of `with param.update(…)`."""
        owner: Any = self.self
        return owner.intercept(dict(given, **values), super()._update)


class _Namespace:
    """Stands in for `.param`, which has no public hook that sees a whole update."""

    def __get__(self, instance: Any, owner: Any) -> Any:
        return owner._param__parameters if instance is None else _Intercepted(owner, self=instance)


class Component(JSComponent):
    """A component that speaks in messages, which Panel does not debounce as it does properties."""

    boot = param.String(doc="JSON: the page and its first frame, so that it needs no round trip.")

    param = _Namespace()

    def intercept(self, values: dict[str, Any], update: Update) -> Any:
        """Every `param.update`, a reference's included. `update` is the real one."""
        return update(values)

    def opening(self, document: Document | None) -> tuple[str, str]:
        """The `boot` and the stylesheet for one more place where this is shown."""
        raise NotImplementedError

    @property
    def is_shown(self) -> bool:
        return bool(self._models)

    def _get_properties(self, doc: Document | None) -> dict[str, Any]:
        properties: dict[str, Any] = super()._get_properties(doc)
        # Panel's own stylesheets are of no use here, and come from a CDN whenever the websocket
        # reaches another process than the page did.
        properties["data"].boot, stylesheet = self.opening(doc)
        own = [sheet for sheet in self.stylesheets if isinstance(sheet, str)]
        return properties | {"stylesheets": [stylesheet, *own]}

    def _process_bokeh_event(self, doc: Any, event: Any) -> None:
        # Panel would also switch its busy indicator on and off, which takes an eighth of the time.
        with set_curdoc(doc):
            _send_without_delay(doc)
            self._process_event(event)


def class_attributes(script: str, kept_in_python: Collection[str]) -> dict[str, Any]:
    """What gives a component its script, and keeps parameters off the wire."""
    return {"_esm": script, "_rename": dict.fromkeys(kept_in_python)}


def _send_without_delay(document: Any) -> None:
    """Bokeh writes a message in three pieces, and TCP would hold the last back for up to 40 ms.

    Bokeh 3.10 has a flag for this, but it is the server's, and a widget does not start its server.
    """
    session = getattr(document.session_context, "session", None)  # A notebook has none.
    for connection in session._subscribed_connections if session else ():
        if socket := connection._socket.ws_connection:
            socket.set_nodelay(True)


def load_panel_once() -> None:
    """In a notebook, each `pn.extension()` puts all of Panel's scripts into the page again."""
    if not pn.extension._loaded:
        pn.extension()


def keeping_references(owner: Component, names: Collection[str]) -> AbstractContextManager[None]:
    """Setting a parameter would otherwise cut it off from the reference that it follows."""
    return _syncing(owner, names)
