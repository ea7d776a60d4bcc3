"""Times one engine on one model, and answers each line of input with the figures as JSON."""

import json
import resource
import sys
import timeit
from statistics import median

engine, source = sys.argv[1:]
TEXT = "The" + " cat" * 10  # 11 tokens

if engine == "ours":
    from ffn_widget import load_model

    run = load_model(source).run
else:
    import torch
    import transformers

    model = transformers.AutoModelForCausalLM.from_pretrained(source, dtype=torch.float32)
    tokenizer = transformers.AutoTokenizer.from_pretrained(source)

    @torch.inference_mode()
    def run(text):
        inputs = tokenizer(text, return_tensors="pt")
        return model(**inputs, logits_to_keep=1).logits[0, -1].softmax(-1)


for _line in sys.stdin:
    times = timeit.repeat(lambda: run(TEXT), number=1, repeat=5)
    memory = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1000  # Linux gives KB.
    print(json.dumps({"run": 1000 * median(times), "memory": memory}), flush=True)
