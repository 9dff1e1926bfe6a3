"""Small files of each format, as the programs that write them lay them out."""

import io
import json

import docx
import pyarrow as pa
from docx.oxml import parse_xml
from pyarrow import parquet

TEXTS = ["The baker opens early.", "A child buys bread.", "It closes at noon."]
LABELS = ["shop", "child", "shop"]
WORDS = " ".join(TEXTS).lower().replace(".", "")
RECORDS = [{"label": label, "text": text} for label, text in zip(LABELS, TEXTS, strict=True)]


def pdf(*pages):
    """Each page is a list of lines."""
    objects = ["<</Type/Catalog/Pages 2 0 R>>", "", "<</Type/Font/Subtype/Type1/BaseFont/Courier>>"]
    for lines in pages:
        ink = "BT /F 10 Tf 12 TL 50 750 Td " + "".join(f"({line})Tj T* " for line in lines) + "ET"
        objects.append(f"<</Length {len(ink)}>>stream\n{ink}\nendstream")
        objects.append(
            f"<</Type/Page/Parent 2 0 R/MediaBox[0 0 600 800]/Contents {len(objects)} 0 R"
            "/Resources<</Font<</F 3 0 R>>>>>>"
        )
    kids = " ".join(f"{5 + 2 * n} 0 R" for n in range(len(pages)))
    objects[1] = f"<</Type/Pages/Count {len(pages)}/Kids[{kids}]>>"
    body = "".join(f"{n} 0 obj\n{each}\nendobj\n" for n, each in enumerate(objects, 1))
    return f"%PDF-1.4\n{body}trailer<</Root 1 0 R>>\n%%EOF".encode()


def word_document():
    document = docx.Document()
    document.sections[0].header.paragraphs[0].text = "Running head"
    document.add_paragraph("The ba").add_run("ker\topens early.").bold = True
    cell = document.add_table(1, 1).cell(0, 0)
    cell.text = TEXTS[1]
    changes = (
        '<p xmlns="http://schemas.openxmlformats.org/wordprocessingml/2006/main">'
        "<del><r><delText>We</delText></r></del><ins><r><t>It</t></r></ins><r><br/>"
        "<instrText>PAGEREF x</instrText></r>"
        "<hyperlink><r><t>closes at noon.</t></r></hyperlink></p>"
    )
    document.element.body.insert(2, parse_xml(changes))
    document.save(saved := io.BytesIO())
    return saved.getvalue()


def parquet_table(**columns):
    parquet.write_table(pa.table(columns), saved := io.BytesIO())
    return saved.getvalue()


def conll(row):
    rows = ([row(n, word) for n, word in enumerate(text[:-1].split(), 1)] for text in TEXTS)
    return "\n".join("\n".join(sentence) + "\n" for sentence in rows)


def each(pattern):
    return "".join(pattern.format(text, n=n) for n, text in enumerate(TEXTS, 1))


MARKED_UP = {
    "a.srt": each("{n}\n00:00:0{n},000 --> 00:00:0{n},900\n{{\\an8}}<i>{}</i>\n\n"),
    "srt.txt": each("{n}\r\n00:00:0{n},000 --> 00:00:0{n},900\r\n<font x=y>{}</font>\r\n\r\n"),
    "a.sbv": each("0:00:0{n}.000,0:00:0{n}.900\n{}\n\n"),
    "a.vtt": "WEBVTT - a title\n\nSTYLE\n::cue { color: red }\n\n"
    + each("cue-{n}\n00:0{n}.000 --> 00:0{n}.900 align:start\n<v Ann>{}\n\nNOTE check this\n\n"),
    "scrolling.vtt": "WEBVTT\nKind: captions\n\n00:00:00.000 --> 00:00:01.000\n \n"
    "The<00:00:00.200><c> baker opens</c><00:00:00.400><c> early.</c>\n\n"
    f"00:00:01.000 --> 00:00:01.010\n{TEXTS[0]}\n \n\n"
    f"00:00:01.010 --> 00:00:02.000\n{TEXTS[0]}\n{TEXTS[1]}\n\n"
    f"00:00:02.010 --> 00:00:03.000\n{TEXTS[1]}\n{TEXTS[2]}\n",
    "a.ass": "[Script Info]\nScriptType: v4.00+\n\n[Events]\nComment: 0,0:00:00.00,0:00:01.00,"
    "Default,,0,0,0,,no\n"
    + each("Dialogue: 0,0:00:0{n}.00,0:00:0{n}.90,Default,,0,0,0,,{{\\i1}}{}\n"),
    "a.sub": each("{{{n}0}}{{{n}9}}{}\n"),
    "a.conllu": "# newdoc id = a\n# text = x\n" + conll(lambda n, w: f"{n}\t{w}" + "\tX" * 8),
    "conllu.txt": conll(lambda n, w: f"{n}\t{w}\tlemma" + "\t_" * 7).replace("\n", "\r\n"),
    "ner.txt": "-DOCSTART- -X- -X- O\n\n" + conll(lambda _, w: f"{w} NN I-NP O"),
    "wiki_00": each('<doc id="{n}" url="https://example.org/?a&b" title="A < B">\n{}\n</doc>\n'),
    "tei.xml": '<?xml version="1.0"?>\n<!DOCTYPE TEI SYSTEM "tei.dtd" [<!ENTITY b "baker">]>'
    '<TEI xmlns="http://www.tei-c.org/ns/1.0"><teiHeader><title>Mill</title></teiHeader><text>'
    '<p><hi>T</hi>he &b;<note>a remark</note> op-\n <lb break="no"/>ens&nbsp;<choice>\n'
    "<sic>erly</sic> <corr>early</corr></choice>.<fw>12</fw></p><s><w>A</w><w>child</w>"
    "<w><del>sells</del>buys</w><app><lem>bread</lem><rdg>cake</rdg></app></s>"
    "<lg><l>It closes</l><l>at<lb/>noon</l></lg></text></TEI>",
    "any.xml": f"<book><h>{TEXTS[0]}</h><part><x>A ch<em>il</em>d buys bread</x><!-- no -->"
    f"<x><![CDATA[{TEXTS[2]}]]></x></part></book>",
    "rootless.xml": each("<doc n='{n}'>{}</doc>\n"),
    "records.xml": f"<data>{each('<row><index>{n}</index><text>{}</text></row>')}</data>",
    "attributes.xml": "<posts>" + each('<row Id="{n}" Body="&lt;p&gt;{}&lt;/p&gt;"/>') + "</posts>",
    "penn.txt": " ".join(f"{word}/NN" for word in WORDS.split()) + " ./.",
    "brown.txt": " ".join(f"{word}/nn-tl" for word in WORDS.split()),
    "claws.txt": " ".join(f"{word}_NN1" for word in WORDS.split()),
    "tweets.txt": each("{} &amp; https://t.co/a{n}\n"),
    "cells.csv": "text\n" + each('"<p class=""x"">{}</p>&amp;gt;&#128512; www.example.org/{n}"\n'),
    "book.txt": "Title\r\n\r\n*** START OF THIS PROJECT GUTENBERG EBOOK THE\r\nMILL ***\r\n\r\n"
    "Produced by some\r\nvolunteers\r\n\r\n" + each("{}\r\n") + "\r\nEnd of Project Gutenberg's"
    "\r\n\r\n*** END OF THIS PROJECT GUTENBERG EBOOK THE MILL ***\r\nThe licence",
    "books.txt": each(
        "Header\n***START OF THE PROJECT GUTENBERG EBOOK B***\n{}\n"
        "***END OF THE PROJECT GUTENBERG EBOOK B***\nLicence\n"
    ),
}  # fmt: skip

_BY_ROW = {"label": dict(enumerate(LABELS)), "text": dict(enumerate(TEXTS))}
_CELLS = [list(record.values()) for record in RECORDS]
_SHAPES = {
    "columns": _BY_ROW,
    "nested cells": _BY_ROW | {"about": {n: {"year": 1} for n in range(3)}},
    "named rows": {"x": dict(zip("abc", TEXTS, strict=True)), "y": dict.fromkeys("abc", 1)},
    "index": dict(enumerate(RECORDS)),
    "split": {"columns": ["label", "text"], "index": [0, 1, 2], "data": _CELLS},
    "table": {"schema": {"fields": [{"name": "text", "type": "string"}]}, "data": RECORDS},
    "values": _CELLS,
    "lists": {"label": LABELS, "text": TEXTS},
    "series": dict(enumerate(TEXTS)),
    "series split": {"name": "text", "index": [0, 1, 2], "data": TEXTS},
    "titles": dict(zip(["Baker", "Child", "Noon"], TEXTS, strict=True)),
    "titled records": dict(zip(["Baker", "Child", "Noon"], RECORDS, strict=True)),
    "strings": TEXTS,
    "tokens": [text.split() for text in TEXTS],
    "ids to tokens": {f"d{n}": text.split() for n, text in enumerate(TEXTS)},
    "wrapped": {"message": "ok", "response": {"count": 3, "docs": RECORDS}},
    "splits": {"train": RECORDS[:2], "test": RECORDS[2:]},
    "classes": {"good": TEXTS[:2], "bad": TEXTS[2:]},
}
TABLES = {f"{shape}.json": json.dumps(value, indent=1) for shape, value in _SHAPES.items()} | {
    "orange.tab": "kind\tText\nshop child\tstring\nclass\tinclude=True\n" + each("shop\t{}\n"),
    "values.tab": "a\tb\tText\nx y\tx y\tstring\n\tclass\tmeta\n" + each("x\ty\t{}\n"),
    "no roles.tab": "Text\tn\nstring\tc\n\t\n" + each("{}\t{n}\n"),
}
