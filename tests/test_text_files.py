import pytest

from ffn_widget.common.errors import InputError
from ffn_widget.reading.text_files import parse_toml, read_file

TWO = '[[item]]\ntext = "one"\n[[item]]\ntext = "café two"\n'


def parse(text):
    return parse_toml(text, "item")


@pytest.mark.parametrize(
    "saved",
    [
        TWO.replace("\n", "\r\n").encode("utf-8-sig"),
        TWO.replace("\n", "\r").encode(),
        TWO.replace(" ", "\u00a0").encode(),
        f"\n```toml\n{TWO}```\n".encode(),
    ],
    ids=["Windows", "old Mac", "no-break spaces", "fence"],
)
def test_a_file_is_the_same_however_it_was_saved(tmp_path, saved):
    (tmp_path / "a.toml").write_bytes(saved)
    assert read_file(tmp_path / "a.toml", parse) == {
        "item": [{"text": "one"}, {"text": "café two"}]
    }


@pytest.mark.parametrize(
    ("saved", "named"),
    [
        (TWO.encode("cp1252"), "UTF-8"),
        (TWO.encode("utf-16-le"), "UTF-8"),
        (b"#" * 200_001, "200 KB"),
        (b"a = " + b"[" * 5000, "nested too deeply"),
        (b"a" + b".a" * 2000 + b" = 1", "nested too deeply"),
        (b"a = " + b"9" * 5000, "number too long"),
    ],
    ids=range(6),
)
def test_a_file_that_cannot_be_read_is_named_with_the_cause(tmp_path, saved, named):
    (tmp_path / "a.toml").write_bytes(saved)
    with pytest.raises(InputError, match=rf"a\.toml: .*{named}"):
        read_file(tmp_path / "a.toml", parse)


def test_a_missing_file_is_named(tmp_path):
    with pytest.raises(InputError, match=r"Cannot read .*a\.toml"):
        read_file(tmp_path / "a.toml", parse)


@pytest.mark.parametrize(
    "command", [r"\nabla", r"\neq", r"\beta", r"\frac", r"\rho", r"\times", r"\sigma", r"\uparrow"]
)
def test_latex_needs_single_quotes_and_the_message_says_so(command):
    with pytest.raises(InputError, match=r"Item 2: .*line 4.*single quotes"):
        parse(TWO.replace("café", command))
    for written in (f"'{command}'", f'"\\{command}"'):
        assert parse(f"text = {written}") == {"text": command}


def test_a_new_line_that_is_meant_stays():
    assert parse('a = "red,\\nviolets"\nb = """x\ne y\n\tz"""') == {
        "a": "red,\nviolets",
        "b": "x\ne y\n\tz",
    }
