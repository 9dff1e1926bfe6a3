"""What the user should be told about a text's tokens."""

import numpy as np

from wvexplorer.model.errors import InputError
from wvexplorer.model.recipe import Recipe
from wvexplorer.model.text.guessing import lacks_spaces
from wvexplorer.model.text.tokens import Boundary, Tokens
from wvexplorer.model.work.stored import scan

_FEW_STRETCHES = 10


def token_notes(recipe: Recipe, tokens: Tokens) -> tuple[str, ...]:
    """Each guess that changed the words."""
    rules, notes = tokens.rules, []
    has_elisions = rules.elides and any(word.endswith("'") for word in tokens.types)
    effects = [
        effect
        for effect, holds in (
            ("an elided word such as l' is a token of its own", has_elisions),
            ("a capital I is ı", rules.language == "turkish" and not rules.keep_case),
            ("its stop words are left out", recipe.stopwords == "auto"),
        )
        if holds
    ]
    if recipe.language == "auto" and effects:
        notes.append(
            f"The text was taken for {rules.language.title()}, so {' and '.join(effects)}; "
            "the language setting overrules that."
        )
    if recipe.language == "auto" and rules.segment:
        notes.append(
            "Text without spaces was cut into words with a dictionary; "
            "the tokenizer can go by characters instead."
        )
    if tokens.rejoined:
        notes.append(
            f"Words hyphenated at a line end were joined ({tokens.rejoined:,}); "
            "set the language to none to leave them split."
        )
    return tuple(notes)


def require_running_text(tokens: Tokens, boundary: Boundary) -> None:
    """A list of words has a few pairs, such as well-known, which would give a map of nothing."""
    stretches = sum(np.count_nonzero(tokens.begins(boundary, part)) for part in scan(tokens.breaks))
    if stretches < _FEW_STRETCHES or len(tokens) > 1.1 * stretches:
        return
    if lacks_spaces(tokens.types[:1000]):
        raise InputError(
            "This text has no spaces between its words, so each clause is one token: "
            "set the tokenizer to words or characters, and the language to auto."
        )
    if len(tokens) > 1.1 * len(tokens.document_names):
        unit, remedy = str(boundary), "if the words run on, make the document the boundary"
    else:
        unit = "row" if tokens.has_rows else "document"
        remedy = f"give each {unit} a whole sentence or text, or choose another text column"
    raise InputError(f"Each {unit} holds one word, so no word has neighbours to count: {remedy}.")
