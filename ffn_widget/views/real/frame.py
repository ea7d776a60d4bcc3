"""What every view of a real model says about the run itself."""

from dataclasses import dataclass

from ffn_widget.models.controls import Controls, merged, of_kind
from ffn_widget.ui.markup import captions
from ffn_widget.views.real.available import AvailableModels

say = captions("real")


def shown(token: str) -> str:
    """A token that is all spaces would be invisible."""
    return token if token.strip() else "␣" * len(token)


def about_the_run(models: AvailableModels, model: str, text: str) -> dict[str, str]:
    """The slots `source` and `warnings`."""
    overview = models.ask(model, text)("overview")
    pieces = any("‹" in token and token not in text for token in overview["tokens"])
    return {
        "source": say.source(models.titles[model], models.is_recorded(model, text)),
        "warnings": say.warnings(text.endswith(" "), pieces, overview),
    }


@dataclass(frozen=True)
class AddedControls:
    """The text in each kind's box."""

    reworded: str
    others: str
    unrelated: str

    def of(self, prompt: str) -> Controls:
        return merged(*(of_kind(k, text.splitlines(), prompt) for k, text in vars(self).items()))
