"""Every state of a view that its controls can reach without typing."""

from ffn_widget.ui.spelling import as_text


def _deciding(view, reads):
    """The chosen settings among these, and those that decide their options."""
    needed = set(reads)
    for setting in reversed(list(view.settings)):
        if setting.name in needed and setting.options:
            needed.update(setting.options.reads)
    return [s for s in view.settings if s.name in needed and not s.live_only]


def _product(view, varied, chosen):
    if not varied:
        yield chosen
        return
    state = view.settings.resolve(chosen).state
    for value in varied[0].options(state).labels:
        yield from _product(view, varied[1:], {**chosen, varied[0].name: as_text(value)})


def enumerable(view, wanted=lambda slots: True):
    """URL parameters for every combination that some wanted part tells apart."""
    opening, seen = view.settings.resolve({}).state, set()
    for part in view.parts:
        if wanted(part(opening).pieces()):
            for state in _product(view, _deciding(view, part.reads), {}):
                if (key := tuple(state.items())) not in seen:
                    seen.add(key)
                    yield state


def any_state(view, chance):
    chosen = {}
    for setting in view.settings:
        if setting.options and not setting.live_only:
            options = setting.options(view.settings.resolve(chosen).state)
            chosen[setting.name] = as_text(chance.choice(list(options.labels)))
    return chosen
