"""Times one engine on one model, in a process of its own, and prints the figures as JSON."""

import json
import resource
import sys
import time
from statistics import median

engine, source, started = sys.argv[1], sys.argv[2], float(sys.argv[3])
TEXTS = {11: "The" + " cat" * 10, 64: "The" + " cat" * 63}

if engine == "ours":
    from ffn_widget import Edit, load_model

    model = load_model(source)
    runs = {"full": model.run, "edit": lambda text: model.run(text, {9: Edit(silence=[369])})}
else:
    import torch
    import transformers

    model = transformers.AutoModelForCausalLM.from_pretrained(source, dtype=torch.float32)
    tokenizer = transformers.AutoTokenizer.from_pretrained(source)

    @torch.inference_mode()
    def run(text, **options):
        return model(**tokenizer(text, return_tensors="pt"), **options).logits[0, -1].softmax(-1)

    runs = {"full": run, "last": lambda text: run(text, logits_to_keep=1)}

runs["full"](TEXTS[11])
figures = {"start": time.time() - started}


def milliseconds(function, *arguments):
    times = []
    for _ in range(15):
        start = time.perf_counter()
        function(*arguments)
        times.append(time.perf_counter() - start)
    return 1000 * median(times)


for tokens, text in TEXTS.items():
    for name, function in runs.items():
        figures[f"{name} {tokens}"] = milliseconds(function, text)
figures["memory"] = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1000  # Linux gives KB.

if engine == "ours":
    from ffn_widget.models.rewrite_analysis import RewriteAnalysis
    from ffn_widget.models.rewrites import rewrite_examples

    case = rewrite_examples()[0]
    model.rewrite(case.subject, case.like, block=1)  # The block's statistics are then known.
    tasks = {
        "plain run": lambda: model.run(case.prompt),
        "contributions": lambda: model.run(case.prompt).contributions(0),
        # All that the view asks: the edit, each text before and after, and the random controls.
        "rewrite with five controls": lambda: RewriteAnalysis(model)(case, 1, True),
    }
    figures |= {name: milliseconds(task) for name, task in tasks.items()}
print(json.dumps(figures))
