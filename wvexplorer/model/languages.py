"""The languages that can be named: those with a list of stop words. Loads nothing heavy."""

import re

_LISTED = """
af afrikaans, ar arabic, hy armenian, eu basque, bn bengali, br breton, bg bulgarian, ca catalan,
zh chinese, hr croatian, cs czech, da danish, nl dutch, en english, eo esperanto, et estonian,
fi finnish, fr french, gl galician, de german, el greek, gu gujarati, ha hausa, he hebrew, hi hindi,
hu hungarian, id indonesian, ga irish, it italian, ja japanese, ko korean, ku kurdish, la latin,
lv latvian, lt lithuanian, ms malay, mr marathi, no norwegian, fa persian, pl polish, pt portuguese,
ro romanian, ru russian, sk slovak, sl slovenian, so somali, st sotho, es spanish, sw swahili,
sv swedish, tl tagalog, th thai, tr turkish, uk ukrainian, ur urdu, vi vietnamese, yo yoruba,
zu zulu
"""
CODES: dict[str, str] = {name: code for code, name in re.findall(r"(\w+) (\w+)", _LISTED)}
_NAMES = {code: name for name, code in CODES.items()}


def language_named(given: str) -> str:
    """French, fr and fr-CA all give "french". What is unknown only has its case lowered."""
    name = given.strip().lower()
    return _NAMES.get(re.split("[-_]", name)[0], name)
