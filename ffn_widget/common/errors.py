"""The one kind of error that is shown to people as it stands."""


class InputError(ValueError):
    """Something that a person gave us cannot be used. The message says why, and what is allowed."""


def quoted(value: object, limit: int = 40) -> str:
    """A person's value, short and printable enough to repeat in a message."""
    text = "".join(c if c.isprintable() else " " for c in str(value)[: limit + 1])
    return f"“{text[:limit]}…”" if len(text) > limit else f"“{text}”"
