"""One small set of vectors, in the shapes in which people bring it."""

import io
import json

import numpy as np
import openpyxl
import pyarrow as pa
import pyarrow.parquet as pq

WORDS = ["the", "of", "king", "queen", "2010", "year", "count", "café"]
VECTORS = np.random.default_rng(1).normal(size=(8, 4)).round(3).astype(np.float32)
LISTS = [[float(str(value)) for value in row] for row in VECTORS]
COUNTS = [9000, 4500, 3000, 2250, 1800, 1500, 1285, 1125]
V = ["V1", "V2", "V3", "V4"]
ODD = ["size", "warmth", "speed", "age"]


def rows(row, header=None):
    """`row` gives the cells from a row's number, word, count and vector."""
    body = [row(i, *each) for i, each in enumerate(zip(WORDS, COUNTS, LISTS, strict=True))]
    return [header, *body] if header else body


def joined(table, gap=","):
    return "".join(gap.join(map(str, row)) + "\n" for row in table)


def lines(line):
    return "".join(line(word, vector) + "\n" for word, vector in zip(WORDS, LISTS, strict=True))


def workbook(**sheets):
    book, file = openpyxl.Workbook(write_only=True), io.BytesIO()
    for title, table in sheets.items():
        sheet = book.create_sheet(title)
        for row in table:
            sheet.append(row)
    book.save(file)
    return file.getvalue()


def parquet(**columns):
    pq.write_table(pa.table(columns), file := io.BytesIO())
    return file.getvalue()


TIDY = rows(lambda i, w, n, v: [w, n, *v], ["word", "n", *V])
LONG = [[w, d + 1, v[d]] for w, v in zip(WORDS, LISTS, strict=True) for d in range(4)]
MELTED = [[w, V[d], v[d]] for d in range(4) for w, v in zip(WORDS, LISTS, strict=True)]
COLUMNS = dict(zip(V, map(list, zip(*LISTS, strict=True)), strict=True))
BY_WORD = dict(zip(WORDS, LISTS, strict=True))

TABLES = {
    "a count": joined(TIDY),
    "a fraction among numbered columns": joined(
        rows(lambda i, w, n, v: [w, *v[:2], 0.1 * i - 0.35, *v[2:]], ["w", *V[:2], "mood", *V[2:]])
    ),
    "whole numbers": joined(
        rows(lambda i, w, n, v: [w, *v, f"{n % 7}.0"], ["item", *ODD, "level"])
    ),
    "another scale": joined(rows(lambda i, w, n, v: [w, n / 7, *v], ["item", "ppm", *ODD])),
    "an amount": joined(rows(lambda i, w, n, v: [w, 7.1 - i / 4, *v], ["word", "zipf", *ODD])),
    "a list with semicolons": "word,vector\n" + lines(lambda w, v: f"{w},{';'.join(map(str, v))}"),
    "no header": joined(rows(lambda i, w, n, v: [i + 1, w, n, *v])),
    "a count, with spaces": joined(rows(lambda i, w, n, v: [w, n, *v]), " "),
    "a class first": joined(rows(lambda i, w, n, v: ["NV"[i % 2], w, *v], ["pos", "item", *V])),
    "a cell with line breaks": joined(
        rows(lambda i, w, n, v: [w, '"""a"",\n\nor b"', *v], ["word", "gloss", *V])
    ),
    "write.table": joined(rows(lambda i, w, n, v: [f'"{w}"', *v], [f'"{t}"' for t in V]), " "),
    "write.table of a frame": joined(rows(lambda i, w, n, v: [i + 1, w, *v], ["word", *V]), " "),
    "pandas, with spaces": joined(rows(lambda i, w, n, v: [w, *v], ["", 0, 1, 2, 3]), " "),
    "decimal commas": "8 4\n" + joined(rows(lambda i, w, n, v: [w, *v]), " ").replace(".", ","),
    "long": joined([["item1", "dimension", "value"], *LONG]),
    "melted": joined([["word", "variable", "value"], *MELTED]),
    "transposed": joined([["", *WORDS], *([d, *c] for d, c in enumerate(COLUMNS.values()))]),
    "transposed by R": joined([["", *WORDS], *([d, *c] for d, c in COLUMNS.items())]),
    "printed": lines(lambda w, v: f"{w} {np.array2string(np.array(v), max_line_width=20)}"),
    "printed with a colon": lines(lambda w, v: f"{w}: {np.float32(v)!r}"),
    "NumPy 2 scalars": "word,vector\n" + lines(lambda w, v: f'{w},"{list(np.float32(v))}"'),
    "a Python dict": str(BY_WORD),
    "JSON map": json.dumps(BY_WORD),
    "JSON with numbers as text": json.dumps({w: list(map(str, v)) for w, v in BY_WORD.items()}),
    "ml5": json.dumps({"name": "mine", "vectors": BY_WORD}, indent=1),
    "JSON lists": json.dumps({"words": WORDS, "vectors": LISTS, "dim": 4}),
    "JSON pairs": json.dumps(list(BY_WORD.items())),
    "JSON split": json.dumps({"columns": [0, 1, 2, 3], "index": WORDS, "data": LISTS}),
    "JSON columns": json.dumps({d: dict(zip(WORDS, c, strict=True)) for d, c in COLUMNS.items()}),
    "JSON index": json.dumps({w: dict(enumerate(v)) for w, v in BY_WORD.items()}),
    "JSON Lines": "".join(json.dumps(dict(zip(TIDY[0], r, strict=True))) + "\n" for r in TIDY[1:]),
    "Excel": workbook(Vectors=[["My vectors"], [], *TIDY], Empty=[]),
    "Parquet": parquet(n=COUNTS, **COLUMNS, __index_level_0__=WORDS),
    "Parquet lists": parquet(id=range(8), token=WORDS, embedding=list(VECTORS)),
}


def as_bytes(content):
    return content if isinstance(content, bytes) else content.encode()


def npy(array):
    np.save(file := io.BytesIO(), array)
    return file.getvalue()
