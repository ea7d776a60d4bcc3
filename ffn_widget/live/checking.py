"""From a programmer's values to a lesson and a state, or to a ValueError. Nothing changes here."""

import dataclasses
from collections.abc import Mapping
from numbers import Number
from os import PathLike
from typing import Any

import param

from ffn_widget.common.errors import InputError
from ffn_widget.lesson.answers import Lesson
from ffn_widget.live.parameters import python_name
from ffn_widget.models.model import Model
from ffn_widget.ui.about import about
from ffn_widget.ui.settings import Setting, State
from ffn_widget.ui.spelling import as_text
from ffn_widget.ui.view import View
from ffn_widget.views import Course
from ffn_widget.views.own import NETWORK_CLASSES, OwnNetwork


def lesson_showing(ffn: Any, rows: Any, lesson: Lesson, view: str) -> Lesson:
    """The lesson with this network in its toy block's place. With no network, it is as it was."""
    if ffn is None and rows is None:
        return lesson
    if not isinstance(ffn, kind := NETWORK_CLASSES[about(view).shows]):
        raise InputError(
            f"The {view} view needs ffn= to be a {kind.__name__}, not "
            f"{type(ffn).__name__}. {kind.__name__}.from_state_dict reads PyTorch’s weights."
        )
    return Lesson(dataclasses.replace(lesson.course, network=OwnNetwork.of(ffn, rows)))


def lesson_running(model: object) -> Lesson:
    """The lesson whose only real model is this one."""
    if not isinstance(model, Model):
        raise InputError(
            f"model= takes a short name, or what load_model returns, not {type(model).__name__}."
        )
    return Lesson(Course(models=[model]))


def state_after(
    given: Mapping[str, Any], view: View, earlier_view: View, earlier: Mapping[str, str]
) -> State:
    """The values are read as a URL's would be. The two views differ if the network has changed."""
    settings = {python_name(setting.name): setting for setting in view.settings}
    if unused := given.keys() - settings.keys():
        raise InputError(f"{min(unused)} belongs to the toy block, not to your own network.")
    changes = {settings[name].name: _spelt(settings[name], value) for name, value in given.items()}
    # A network brings its own activation as the default, and then the earlier choice goes.
    before = earlier_view.settings
    forgotten = {
        s.name: ""
        for s in view.settings
        if s.name in before and s.parameter.default != before[s.name].parameter.default
    }
    resolved = view.settings.resolve(view.settings.with_cleared(changes), {**earlier, **forgotten})
    for error in resolved.errors.values():
        raise error
    return resolved.state


def _spelt(setting: Setting, value: Any) -> str:
    if value is None and setting.options:
        return "(None)"  # No text would mean the default, and "None" the activation of that name.
    # Whatever Python prints for an object would pass for a sentence. A dict prints as a config.
    is_text = value is None or isinstance(value, str | Number | PathLike | dict)
    if isinstance(setting.parameter, param.String) and not is_text:
        raise InputError(f"{setting.name} must be text, not {type(value).__name__}.")
    return as_text(value)
