"""The text layer of a PDF. This build of PDFium has no JavaScript."""

import re
import threading
from collections import Counter
from contextlib import closing
from itertools import chain

from wvexplorer.formats.files.packing import FileError
from wvexplorer.formats.files.text import TextFile

MAX_BYTES, MAX_PAGES = 500 * 2**20, 20_000
# PDFium may be used by only one thread at a time, and a preview runs beside the build.
_LOCK = threading.Lock()
_EDGE_LINES = 2
_PAGE_NUMBER = re.compile(r"\d{1,5}(?= ?(?:of|/) ?\d+\W*$)|^\d{1,5}\b|\d{1,5}(?=\W*$)")
_OCR = "run OCR on it first, for example with OCRmyPDF"


def is_pdf(file: TextFile) -> bool:
    return bool(re.match(rb"(?:\xef\xbb\xbf)?\s*%PDF-", file.member.head))


def read_pdf(file: TextFile) -> str:
    name = file.member.name
    pages = _pages(file)
    blank = sum(not page for page in pages)
    if blank == len(pages):
        raise FileError(name, f"is a PDF without text, such as a scan: {_OCR}")
    if not file.keep_markup:
        pages = _without_running_lines(pages, file)
    text = "\n".join(line for page in pages for line in page)
    sample = "".join(text[:: len(text) // 10_000 + 1].split())
    if 2 * sum(map(str.isprintable, sample.replace("\ufffd", "\0"))) < len(sample):
        raise FileError(name, f"is a PDF whose fonts do not say what their letters are: {_OCR}")
    if blank:
        file.notes.append(
            f"{name} has no text on {blank:,} of {len(pages):,} pages; scans need OCR."
        )
    return text


def _pages(file: TextFile) -> list[list[str]]:
    import pypdfium2 as pdfium

    name, data = file.member.name, file.whole(MAX_BYTES, "a PDF")
    pages: list[list[str]] = []
    try:
        with _LOCK, closing(pdfium.PdfDocument(data)) as document:
            if len(document) > MAX_PAGES:
                raise FileError(name, f"has more pages than the limit of {MAX_PAGES:,}: split it")
            for number in range(len(document)):
                file.report(number / len(document))
                with closing(document[number]) as page, closing(page.get_textpage()) as layer:
                    text = layer.get_text_range()
                # PDFium's mark for a hyphen at a line end. The tokeniser decides what it was.
                text = re.sub(r"[\x02\ufffe](?:\r\n)?", "-\n", text)
                pages.append([line.strip() for line in text.splitlines() if line.strip()])
                file.size += len(text)
                if file.at_most and file.size >= file.at_most:
                    break
    except pdfium.PdfiumError as error:
        if "password" in str(error).lower():
            raise FileError(name, "is a PDF with a password: save a copy without it") from error
        raise FileError(name, "is a PDF that is cut off or damaged: copy it again") from error
    return pages


def _without_running_lines(pages: list[list[str]], file: TextFile) -> list[list[str]]:
    """A running head stands at the edge of a third of the pages, or counts along with them."""
    edges = [_edge_lines(page, number) for number, page in enumerate(pages)]
    seen = Counter(kind for page in edges for kind in set(page.values()))
    running = {
        (line, offset)
        for (line, offset), times in seen.items()
        if times >= (max(3, len(pages) / 3) if offset is None else 2)
    }
    kept = [
        [line for place, line in enumerate(page) if edge.get(place) not in running]
        for page, edge in zip(pages, edges, strict=True)
    ]
    if running:
        lost = sum(map(len, chain(*pages))) - sum(map(len, chain(*kept)))
        file.left_out["page numbers and running heads"] += lost
    return kept


def _edge_lines(page: list[str], number: int) -> dict[int, tuple[str, int | None]]:
    """By place, each without the number in it that may be the page's, and how far off that is."""
    depth = min(_EDGE_LINES, len(page) // 2)
    found: dict[int, tuple[str, int | None]] = {}
    for place in (*range(depth), *range(len(page) - depth, len(page))):
        line = page[place]
        # A refrain may end many pages too, but it ends as a sentence does.
        if len(line) < 120 and not line.endswith((".", "!", "?")):
            if counted := _PAGE_NUMBER.search(line):
                rest = line[: counted.start()] + line[counted.end() :]
                found[place] = rest, int(counted[0]) - number
            else:
                found[place] = line, None
    return found
