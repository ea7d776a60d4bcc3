"""A config as people save or paste it: JSON, or Python, which is read but never run."""

import ast
import json
import re
import textwrap
from typing import Any

from ffn_widget.common.errors import InputError, quoted
from ffn_widget.common.language import _
from ffn_widget.reading.pasted import clean, code_blocks

MAX_CONFIG_BYTES = 100_000

_PRINTED = re.compile(r"\A\s*\w+Config\s*(?=\{)")  # what print(config) puts before the JSON
_COMMENT = re.compile(r"(^|[,{])[ \t]*//.*", re.MULTILINE)
_MODEL_NAME = re.compile(r"(?:(?:https?://)?(?:huggingface|hf)\.co/)?([\w.-]+(?:/[\w.-]+)?)(/\S*)?")
_STRAIGHT_QUOTES = str.maketrans("“”‘’", "\"\"''")
_JSON_WORDS = {"true": True, "false": False, "null": None}


def parse_config(source: str | bytes) -> dict[str, Any]:
    """The keys and values of a config. Bytes may be UTF-8, with or without a mark, or UTF-16."""
    if len(source) > MAX_CONFIG_BYTES:
        raise InputError(_("A config may be at most %(most)s KB.", most=MAX_CONFIG_BYTES // 1000))
    try:
        text = source if isinstance(source, str) else source.decode(json.detect_encoding(source))
        try:
            config = json.loads(text)
        except json.JSONDecodeError:
            config = _pasted(clean(text).translate(_STRAIGHT_QUOTES))
    except InputError:
        raise
    except UnicodeDecodeError as error:
        raise InputError(_("The config is not text in UTF-8 or UTF-16.")) from error
    except (RecursionError, MemoryError, ValueError) as error:
        raise InputError(_("The config is nested too deeply, or has a number too long.")) from error
    if not isinstance(config, dict):
        raise InputError(_("The config must be one object, in { and }."))
    return config


def _pasted(text: str) -> Any:
    fenced = code_blocks(text)
    if len(fenced) > 1:
        raise InputError(_("This holds several blocks of code. Give one config at a time."))
    text = textwrap.dedent(_PRINTED.sub("", fenced[0] if fenced else text))
    if not text.strip():
        raise InputError(_("The config is empty."))
    if name := _MODEL_NAME.fullmatch(text.strip()):
        raise InputError(
            _(
                "%(name)s is a name, not a config. Paste the text of that model’s config.json, "
                "from its Files on the Hugging Face Hub, or give the name to the command "
                "ffn-widget params.",
                name=quoted(name[1], 80),
            )
        )
    try:
        return json.loads(_COMMENT.sub(r"\1", text))
    except json.JSONDecodeError as error:
        as_json = _(
            "%(fault)s (line %(line)s, column %(column)s)",
            fault=error.msg,
            line=error.lineno,
            column=error.colno,
        )
    try:
        return json.loads(json.dumps(_statements(ast.parse(text.lstrip(" ")).body), default=str))
    except (SyntaxError, TypeError) as error:
        if re.match(r'\s*\{\s*"', text) and "#" not in text:
            raise InputError(
                _("The config is not valid JSON: %(fault)s.", fault=as_json)
            ) from error
        fault = error.args[0]
        if isinstance(error, SyntaxError) and error.lineno:
            fault = _("%(fault)s (line %(line)s)", fault=fault, line=error.lineno)
        raise InputError(
            _(
                "The config is neither JSON nor Python: %(fault)s. Give it whole, with nothing "
                "around it.",
                fault=fault,
            )
        ) from error


def _statements(body: list[ast.stmt]) -> dict[str, Any]:
    """One dict, call or class; or else plain assignments, as in nanoGPT's config files."""
    configs, assigned = [], {}
    for statement in body:
        match statement:
            case ast.Import() | ast.ImportFrom() | ast.Expr(ast.Constant()):
                pass
            case ast.ClassDef(body=fields):
                configs.append(_statements(fields))
            case ast.Expr(value) | ast.Assign(value=value) | ast.AnnAssign(value=value) if (
                config := _mapping(value)
            ) is not None:
                configs.append(config)
            case ast.Assign([ast.Name(name)], value) | ast.AnnAssign(ast.Name(name), value=value):
                assigned[name] = _value(value)
            case _:
                raise _not_plain(statement)
    if len(configs) + bool(assigned) > 1:
        raise InputError(_("This holds more than one config, or code beside it. Give one alone."))
    if not configs and not assigned:
        raise InputError(_("The config is empty."))
    return configs[0] if configs else assigned


def _mapping(node: ast.expr | None) -> dict[str, Any] | None:
    match node:
        case ast.Tuple([only]):  # a comma was copied too
            return _mapping(only)
        case ast.Dict(keys, values):
            if None in keys:
                raise _not_plain(node)
            return {str(_value(k)): _value(v) for k, v in zip(keys, values, strict=True)}
        case ast.Call(ast.Name(name) | ast.Attribute(attr=name), args, keywords) if (
            name == "dict" or name.endswith("Config")
        ):
            if args or not all(keyword.arg for keyword in keywords):
                raise _not_plain(node)
            # A class of transformers stands for its model_type.
            family = {} if name in ("dict", "GPTConfig") else {"model_type": name[: -len("Config")]}
            return family | {str(keyword.arg): _value(keyword.value) for keyword in keywords}
    return None


def _value(node: ast.expr | None) -> Any:
    """What is not written out, such as torch.bfloat16, stays as its text."""
    match node:
        case None:
            return None
        case ast.Name(name) if name in _JSON_WORDS:
            return _JSON_WORDS[name]
        case ast.Call(ast.Attribute(attr=kind), [number]) if re.fullmatch(r"u?int\d+", kind):
            return _value(number)  # as NumPy prints one: np.int64(768)
        case ast.Attribute(attr="True_" | "False_" as word):
            return word == "True_"
        case ast.List(items) | ast.Tuple(items):
            return [_value(item) for item in items]
        case ast.Dict() | ast.Call() if (config := _mapping(node)) is not None:
            return config
    try:
        return ast.literal_eval(node)
    except ValueError:
        return ast.unparse(node)


def _not_plain(node: ast.stmt | ast.expr) -> InputError:
    return InputError(
        _(
            "Line %(line)s, %(code)s, is code that would have to be run. Give the config "
            "alone, with its values written out.",
            line=node.lineno,
            code=quoted(ast.unparse(node)),
        )
    )
