"""The stated limits, and quick refusals for work past them."""

from wvexplorer.model.errors import InputError

MAX_WORDS = 20_000_000
MAX_DIMENSIONS = 32_768
MAX_WINDOW = 1_000
MAX_EPOCHS = 10_000
MAX_UNPACKED_BYTES = 32 * 2**30
MAX_EXPRESSION_LENGTH = 2_000
MAX_EXPRESSION_NESTING = 50
MAX_NPZ_WORD_LENGTH = 1_000
MAX_PAIRS = 5_000
MAX_LIST_WORDS = 10_000
MAX_PAGE_BYTES = 200_000_000
MAX_LESSON_BYTES = 1_000_000
MAX_CARRIED_BYTES = 500_000
MAX_LESSON_STEPS = 200
MAX_STEP_CHARACTERS = 1_000


def require_memory(needed_bytes: float, work: str, remedy: str) -> None:
    """Refuse `work` before it starts if it cannot fit; `remedy` names the setting to change."""
    import psutil

    free = psutil.virtual_memory().available
    if needed_bytes > free:
        raise InputError(
            f"{work} needs about {needed_bytes / 1e9:,.1f} GB of memory and "
            f"{free / 1e9:,.1f} GB is free: {remedy}."
        )
