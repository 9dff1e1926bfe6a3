"""The errors that a user can cause. Their text is one sentence that names the cause."""

from collections.abc import Sequence


class InputError(ValueError):
    """A file, word or setting that cannot be used; the message says why and what to do."""


class UnknownWordError(InputError, KeyError):
    """A word without a vector. `suggestions` holds near spellings that have one."""

    def __init__(self, word: str, suggestions: Sequence[str] = (), reason: str = "") -> None:
        self.word = word
        self.suggestions = tuple(suggestions)
        message = self.statement = f"'{word}' {reason or 'is not in the vocabulary'}."
        if suggestions:
            message += f" Did you mean {', '.join(suggestions)}?"
        super().__init__(message)

    def __str__(self) -> str:
        # KeyError would wrap the sentence in quotes.
        return str(self.args[0])
