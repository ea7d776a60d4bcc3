"""How much memory is free, on the computer and within a container's limit."""

from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path, PurePosixPath

from ffn_widget.common.errors import InputError
from ffn_widget.common.language import _

OWN_GROUPS = Path("/proc/self/cgroup")
ALL_GROUPS = Path("/sys/fs/cgroup")
# For each version of Linux's control groups: the files of the limit and of the use, and the
# statistic that counts cached files, which the system gives up when it needs their room.
_VERSIONS = {
    "": ("memory.max", "memory.current", ("active_file", "inactive_file")),
    "memory": (
        "memory.limit_in_bytes",
        "memory.usage_in_bytes",
        ("total_active_file", "total_inactive_file"),
    ),
}


def in_units(size: int) -> str:
    return f"{size / 1e9:,.1f} GB" if size >= 1e9 else f"{max(1, size / 1e6):.0f} MB"


def free_bytes() -> int:
    import psutil

    return min([psutil.virtual_memory().available, *_room_in_groups()])


def require(needed: int) -> None:
    """Past a container's limit, the system would end the process without a word."""
    if needed > free_bytes():
        raise too_little(needed)


def too_little(needed: int) -> InputError:
    return InputError(
        _(
            "This needs %(memory)s of memory, and %(free)s is free. "
            "Free some memory, or choose a smaller model.",
            memory=in_units(needed),
            free=in_units(free_bytes()),
        )
    )


def _room_in_groups() -> Iterator[int]:
    """A limit may be set on this process's control group, or on any group above it."""
    for line in OWN_GROUPS.read_text().splitlines() if OWN_GROUPS.exists() else []:
        _number, controller, group = line.split(":", 2)
        if controller not in _VERSIONS:
            continue
        limit, use, cached = _VERSIONS[controller]
        own = PurePosixPath(group.lstrip("/"))
        for folder in (ALL_GROUPS / controller / each for each in (own, *own.parents)):
            with suppress(OSError, ValueError):  # A group without a limit says "max", or nothing.
                room = int((folder / limit).read_text()) - int((folder / use).read_text())
                statistics = map(str.split, (folder / "memory.stat").read_text().splitlines())
                yield room + sum(int(size) for name, size in statistics if name in cached)
