"""Looks for a fact that silencing takes from GPT-2 alone. Run `python -m tests.real.search`."""

import tomllib
from collections import Counter
from pathlib import Path

from ffn_widget import load_model
from ffn_widget.models.answers import GPT2, SILENCED
from ffn_widget.models.controls import merged, of_kind, standard
from ffn_widget.models.model_analysis import ModelAnalysis
from ffn_widget.models.prompt_analysis import PromptAnalysis
from ffn_widget.models.trials import Effect, Trial, trial

RELATIONS = tomllib.loads(Path(__file__).with_name("facts.toml").read_text("utf-8"))["relation"]


def candidates(shared):
    """Each prompt that the model completes rightly, against all the others in its wording."""
    for relation in RELATIONS:
        for wording in relation["wordings"]:
            prompts = [wording.format(subject) for subject in relation["facts"]]
            rows = zip(
                relation["facts"].items(),
                prompts,
                [PromptAnalysis(shared, prompt) for prompt in prompts],
                strict=True,
            )
            known = [
                (subject, prompt, analysis)
                for (subject, word), prompt, analysis in rows
                if analysis.overview()["likeliest"][0][0] == f" {word}"
            ]
            for subject, prompt, analysis in known:
                texts = [each.format(subject) for each in relation["wordings"] if each != wording]
                others = tuple(("others", other) for _, other, _ in known if other != prompt)
                controls = merged(of_kind("reworded", texts, prompt), others)
                yield analysis, prompt, standard(prompt, controls)


def is_clear(found):
    """Among so many tries some pass the page's test by luck, so this asks for a wide margin."""
    rest = [effect for effect in found.controls if effect.kind != "reworded"]
    enough = sum(effect.kind == "others" for effect in rest) >= 3
    return enough and all(effect.after >= 0.75 * effect.before for effect in rest)


def main():
    findings, prompts = Counter(), 0
    for analysis, prompt, controls in candidates(ModelAnalysis(load_model(GPT2))):
        prompts += 1
        word, before = analysis.overview()["likeliest"][0]
        for silence in SILENCED[1:]:
            after = analysis.outcome(silence, None)["predicted"]
            if Trial(Effect("edited", prompt, word, before, after), [], []).finding == "weak":
                findings["weak"] += 1
                continue
            found = trial(analysis, prompt, controls, silence, None)
            finding = "clear" if found.finding == "specific" and is_clear(found) else found.finding
            findings[finding] += 1
            print(f"{finding:<9}{silence:>3}  {prompt}", flush=True)
            if found.finding == "specific":
                for e in (found.edited, *found.controls, *found.random):
                    print(f"{'':14}{e.kind:<10}{e.before:6.1%}{e.after:7.1%}  {e.text} →{e.word}")
    facts = sum(len(relation["facts"]) for relation in RELATIONS)
    print(f"{facts} facts, {prompts} prompts known, {findings.total()} edits: {dict(findings)}")


if __name__ == "__main__":
    main()
