"""The text layer of a PDF. This build of PDFium has no JavaScript."""

import re
import threading
from collections import Counter
from collections.abc import Iterator
from contextlib import closing

from wvexplorer.formats.files.packing import FileError
from wvexplorer.formats.files.text import TextFile

MAX_BYTES, MAX_PAGES = 500 * 2**20, 20_000
# PDFium may be used by only one thread at a time, and a preview runs beside the build.
_LOCK = threading.Lock()
_EDGE_LINES = 2
_OCR = "run OCR on it first, for example with OCRmyPDF"


def is_pdf(file: TextFile) -> bool:
    return bool(re.match(rb"(?:\xef\xbb\xbf)?\s*%PDF-", file.member.head))


def read_pdf(file: TextFile) -> Iterator[str]:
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
    yield text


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
    """A running head is at the edge of a third of the pages, the same but for its number."""

    def edges(page: list[str]) -> dict[int, str]:
        depth = min(_EDGE_LINES, len(page) // 2)
        places = (*range(depth), *range(len(page) - depth, len(page)))
        return {n: re.sub(r"\d+", "0", page[n]) for n in places if len(page[n]) < 120}

    seen = Counter(line for page in pages for line in set(edges(page).values()))
    # A refrain may end many pages too, but it ends as a sentence does.
    running = {
        line
        for line, times in seen.items()
        if times >= max(3 if line.strip("0-– ") else 2, len(pages) / 3)
        and not line.endswith((".", "!", "?"))
    }
    if running:
        file.markup["page numbers and running heads"] = None
    found = ((page, edges(page)) for page in pages)
    return [[line for n, line in enumerate(page) if at.get(n) not in running] for page, at in found]
