import json

from tests.helpers import cases, command

SCOUT = next(case for case in cases("parameters") if case["name"] == "Llama 4 Scout")


def test_json_has_what_a_token_uses_and_notes_stay_out_of_it(tmp_path):
    (tmp_path / "printed.txt").write_text(f"Llama4Config {json.dumps(SCOUT['config'], indent=2)}")
    result = command("params", tmp_path / "printed.txt", "--json")
    counts = json.loads(result.stdout)
    assert (counts["total"], counts["active"]) == (SCOUT["total"], SCOUT["active"])
    assert "Only the text model" in result.stderr
