"""The stated limits, and quick refusals for work past them."""

import re
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path, PurePosixPath

from wvexplorer.model.errors import InputError

LEAST_MEMORY = 1_000_000
MAX_WORDS = 20_000_000
MAX_DIMENSIONS = 32_768
MAX_WINDOW = 1_000
MAX_EPOCHS = 10_000
MAX_UNPACKED_BYTES = 128 * 2**30
MAX_EXPRESSION_LENGTH = 2_000
MAX_EXPRESSION_NESTING = 50
MAX_NPZ_WORD_LENGTH = 1_000
MAX_PAIRS = 5_000
MAX_DICTIONARY_PAIRS = 500_000
MAX_LIST_WORDS = 10_000
MOST_USES = 2_000
MAX_PAGE_BYTES = 200_000_000
MAX_LESSON_BYTES = 1_000_000
MAX_CARRIED_BYTES = 500_000
MAX_LESSON_STEPS = 200
MAX_STEP_CHARACTERS = 1_000

_OWN_GROUPS, _GROUPS = Path("/proc/self/cgroup"), Path("/sys/fs/cgroup")
_GROUP_FILES = {
    "": ("memory.max", "memory.current", ("active_file", "inactive_file")),
    "memory": (
        "memory.limit_in_bytes",
        "memory.usage_in_bytes",
        ("total_active_file", "total_inactive_file"),
    ),
}


def free_memory() -> int:
    """On the machine, and within the limits of a container or batch job."""
    import psutil

    return min([int(psutil.virtual_memory().available), *_free_in_control_groups()])


def _free_in_control_groups() -> Iterator[int]:
    """Linux limits a process by its own group and by each above it, in version 2 or version 1."""
    for line in _OWN_GROUPS.read_text().splitlines() if _OWN_GROUPS.exists() else ():
        _, controller, name = line.split(":", 2)
        if controller not in _GROUP_FILES:
            continue
        limit, used, cached = _GROUP_FILES[controller]
        for group in (PurePosixPath(name), *PurePosixPath(name).parents):
            folder = _GROUPS / controller / group.relative_to("/")
            with suppress(OSError, ValueError):  # not mounted here, or a limit of "max"
                room = int((folder / limit).read_text()) - int((folder / used).read_text())
                # Cached files count as used, but give way.
                facts = dict(map(str.split, (folder / "memory.stat").read_text().splitlines()))
                yield max(0, room + sum(int(facts.get(each, 0)) for each in cached))


def require_memory(needed_bytes: float, work: str, remedy: str) -> None:
    """Refuse `work` before it starts if it cannot fit; `remedy` names the setting to change."""
    free = free_memory()
    if needed_bytes > free:
        raise InputError(
            f"{work} needs about {needed_bytes / 1e9:,.1f} GB of memory and "
            f"{free / 1e9:,.1f} GB is free: {remedy}."
        )


def memory_bytes(size: str) -> int:
    """From "2GB", "1.5 g", "512MiB" or a number of bytes."""
    found = re.fullmatch(
        r"\s*([0-9]{1,18}(?:[.,][0-9]{1,2})?)\s*(?:([kmgt])(i?))?b?\s*", size.lower()
    )
    if found:
        unit = (1024 if found[3] else 1000) ** " kmgt".index(found[2] or " ")
        if (count := int(float(found[1].replace(",", ".")) * unit)) >= LEAST_MEMORY:
            return count
    raise InputError(f"memory must be a size of at least 1MB, such as 500MB or 2GB, not '{size}'.")
