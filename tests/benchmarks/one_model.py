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
for tokens, text in TEXTS.items():
    for name, function in runs.items():
        times = []
        for _ in range(15):
            start = time.perf_counter()
            function(text)
            times.append(time.perf_counter() - start)
        figures[f"{name} {tokens}"] = 1000 * median(times)
# Linux reports kilobytes.
print(json.dumps(figures | {"memory": resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1000}))
