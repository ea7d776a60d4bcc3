"""Looks for a fact that silencing takes from GPT-2 alone. Run `python -m tests.real.search`."""

import tomllib
from collections import Counter
from pathlib import Path

from ffn_widget import load_model
from ffn_widget.models.answers import GPT2, SILENCED
from ffn_widget.models.controls import merged, of_kind, standard
from ffn_widget.models.experiments import experiment
from ffn_widget.models.model_analysis import ModelAnalysis
from ffn_widget.models.prompt_analysis import PromptAnalysis

RELATIONS = tomllib.loads(Path(__file__).with_name("facts.toml").read_text("utf-8"))["relation"]


def candidates(shared):
    """Each prompt that the model completes rightly, against all the others in its wording."""
    for relation in RELATIONS:
        for wording in relation["wordings"]:
            known = []
            for subject, word in relation["facts"].items():
                analysis = PromptAnalysis(shared, prompt := wording.format(subject))
                if analysis.overview()["likeliest"][0][0] == f" {word}":
                    known.append((subject, prompt, analysis))
            for subject, prompt, analysis in known:
                texts = [each.format(subject) for each in relation["wordings"] if each != wording]
                others = tuple(("others", other) for _, other, _ in known if other != prompt)
                controls = merged(of_kind("reworded", texts, prompt), others)
                yield analysis, prompt, standard(prompt, controls)


def main():
    findings, prompts = Counter(), 0
    for analysis, prompt, controls in candidates(ModelAnalysis(load_model(GPT2))):
        prompts += 1
        for silence in SILENCED[1:]:
            found = experiment(analysis, prompt, controls, silence, None)
            findings[found.finding] += 1
            print(f"{found.finding:<9}{silence:>3}  {prompt}", flush=True)
            if found.finding == "specific":
                for e in (found.edited, *found.controls, *found.random):
                    print(f"{'':14}{e.kind:<10}{e.before:6.1%}{e.after:7.1%}  {e.text} →{e.word}")
    facts = sum(len(relation["facts"]) for relation in RELATIONS)
    print(f"{facts} facts, {prompts} prompts known, {findings.total()} edits: {dict(findings)}")


if __name__ == "__main__":
    main()
