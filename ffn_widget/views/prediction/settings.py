"""The prediction view's settings."""

from functools import partial

import param

from ffn_widget.common.language import N_
from ffn_widget.models.answers import GPT2, SHIPPED_PROMPTS
from ffn_widget.ui.settings import Options, choice
from ffn_widget.views.real import settings as real
from ffn_widget.views.real.available import AvailableModels
from ffn_widget.views.real.frame import shown


def examples(models: AvailableModels, model: str) -> list[str]:
    """These are the Model view's examples, with three moved to the front. Links rely on that."""
    details = SHIPPED_PROMPTS[GPT2] if models.facts["shipped"] else {}
    return sorted(models.examples(model), key=lambda prompt: details.get(prompt) != "last_token")


def text_of(models: AvailableModels, model: str, example: int, prompt: str) -> str:
    return prompt or examples(models, model)[example]


def _told_apart(tokens: list[str]) -> list[str]:
    """Spaces are drawn where two of the tokens differ by nothing else."""
    has_twins = len({token.strip() for token in tokens}) < len(tokens)
    return [token.replace(" ", "␣") if has_twins else shown(token) for token in tokens]


def declare(models: AvailableModels) -> type[param.Parameterized]:
    def words(model: str, example: int, prompt: str) -> Options:
        overview = models.ask(model, text_of(models, model, example, prompt))("overview")
        return Options.numbered(_told_apart([word for word, _ in overview["likeliest"]]))

    class Settings(param.Parameterized):
        download = real.download_setting()
        model = real.model_setting(models, clears=("word",))
        example = real.example_setting(partial(examples, models), clears=("word",))
        prompt = real.prompt_setting(models, clears=("word",))
        word = choice(
            N_("Next word"),
            words,
            doc="Which of the five likeliest next tokens is followed, from 0.",
            kind="chips",
        )

    return Settings
