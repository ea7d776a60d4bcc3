"""Changes to a copy of a model's folder."""

import json


def edit_json(path, **changes):
    path.write_text(json.dumps(json.loads(path.read_text("utf-8")) | changes), "utf-8")


def with_start_token(folder):
    """The tokenizer puts token 0, which is “!”, before every text."""
    start, text = {"SpecialToken": {"id": "!", "type_id": 0}}, {"id": "A", "type_id": 0}
    template = {
        "type": "TemplateProcessing",
        "single": [start, {"Sequence": text}],
        "pair": [start, {"Sequence": text}, {"Sequence": text | {"id": "B"}}],
        "special_tokens": {"!": {"id": "!", "ids": [0], "tokens": ["!"]}},
    }
    edit_json(folder / "tokenizer.json", post_processor=template)
    return folder
