"""BokehJS for a site: only the modules that its plots need, and under no global name."""

import json
import re
from collections.abc import Collection

from ffn_widget.export.contents import bokeh_scripts

# The bundle is a loader, a list of modules, and a table of their numbers by name.
_BUNDLE = re.compile(r"(?s)(.*?\n\(\[\n)(.*)(\n\], 0, (\{.*?\}), \{\}\);\}\);.*)")
_BETWEEN_MODULES = re.compile(r",\n(?=function _\()")
# The lesson shows none of the tools' icons. Nor does it use the two empty boxes, for notices and
# dialogs, which BokehJS would lay over the host page.
_TOOL_ICON = re.compile(r'url\("data:image/[^"]*"\)')
_BOX_ON_PAGE = re.compile(r"document\.body\.append\(\w\)")


def private_bokeh(models: Collection[str]) -> str:
    """An expression whose value is the library, which can make at least the named models."""
    library = _BOX_ON_PAGE.sub("null", _TOOL_ICON.sub("none", bokeh_scripts()[0]))
    # The bundle gives its name to `this`. A host's own BokehJS needs the name on `window`.
    return f"(function () {{\n{_trimmed(library, models)}\nreturn this.Bokeh;\n}}).call({{}})"


def _trimmed(library: str, models: Collection[str]) -> str:
    """The modules that nothing needs are left empty. A bundle of another form stays whole."""
    bundle = _BUNDLE.fullmatch(library)
    if not bundle:
        return library
    loader, listed, ending, table = bundle.groups()
    modules, numbers = _BETWEEN_MODULES.split(listed), json.loads(table)
    exports_one = re.compile(rf"\w\.({'|'.join(models)})=")
    waiting = [0, *(number for number, code in enumerate(modules) if exports_one.search(code))]
    # The index of models imports every one of them, so its imports are not followed.
    needed = {numbers["models/index"]}
    while waiting:
        if (number := waiting.pop()) not in needed and number < len(modules):
            needed.add(number)
            waiting += _imports(modules[number])
    needed |= {number for name, number in numbers.items() if re.match("models/.*index$", name)}
    kept = (code if number in needed else "function(){}" for number, code in enumerate(modules))
    return loader + ",\n".join(kept) + ending


def _imports(module: str) -> list[int]:
    """A module's first parameter is its `require`, which takes another module's number."""
    require = re.split("[,)]", module.removeprefix("function _("), maxsplit=1)[0]
    return list(map(int, re.findall(rf"(?<![\w$]){re.escape(require)}\((\d+)\)", module)))
