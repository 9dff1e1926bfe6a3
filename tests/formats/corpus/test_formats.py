import io
import json
import re
import zipfile
from contextlib import suppress

import openpyxl
import pytest

import wvexplorer as wv
from tests.formats.corpus import samples
from tests.formats.corpus.rows import documents_of, mutated, words
from tests.formats.corpus.samples import LABELS, MARKED_UP, TABLES, TEXTS, WORDS
from wvexplorer.formats.corpus import frames, pdf, tagged, xml_text
from wvexplorer.formats.corpus.reader import read_corpus
from wvexplorer.formats.files import workbooks
from wvexplorer.formats.probe import probe
from wvexplorer.model.errors import InputError


def texts(corpus):
    return [document.text for document in documents_of(corpus)]


@pytest.mark.parametrize("name", MARKED_UP)
def test_markup_is_not_words_unless_it_is_kept(read, tmp_path, name):
    corpus = read(name, MARKED_UP[name])
    assert words(corpus) == WORDS and "keep markup" in corpus.notes[-1]
    assert probe([tmp_path / name]).kind == "corpus"
    assert words(read(name, re.sub("\r?\n", "\r", MARKED_UP[name]))) == WORDS
    kept = read(name, MARKED_UP[name], keep_markup=True)
    assert len(words(kept)) > len(WORDS) and not kept.has_markup


@pytest.mark.parametrize(
    "text",
    [
        "See https://example.org and/or AT&T; if a <b and c> d then <unk> <s>. " + "word " * 300,
        "new_york los_angeles san_jose hong_kong\n",
        "he/she him/her his/hers",
        "* * * Project Gutenberg began in 1971. * * *",
    ],
)
def test_plain_text_is_left_alone(read, text):
    corpus = read("a.txt", text)
    assert (texts(corpus), corpus.notes) == ([text], ())


def test_texts_joined_to_a_gutenberg_book_are_kept_and_the_loss_is_counted(read):
    header = "The Project Gutenberg eBook of Mills\n\nTitle: Mills\n\n"
    mark = "*** {} OF THE PROJECT GUTENBERG EBOOK MILLS ***\n"
    licence = ("You may copy it. " * 60 + "\nSee Project Gutenberg for more.\n\n") * 15
    book = header + mark.format("START") + "The mill turns.\n" + mark.format("END") + licence
    other = "A whale dives. " * 200 + "\n"
    corpus = read("a.txt", other + book + other + book + "It ends.")
    whales = "a whale dives " * 200
    assert words(corpus) == f"{whales}the mill turns {whales}the mill turns it ends"
    lost = len(other + book) * 2 + len("It ends.") - len(texts(corpus)[0])
    assert f"licence ({lost:,} characters)" in corpus.notes[-1]


def test_a_long_text_is_cleaned_too(read, monkeypatch):
    monkeypatch.setattr("wvexplorer.formats.corpus.documents.LONG_BYTES", 10)
    assert words(read("a.txt", MARKED_UP["books.txt"])) == WORDS


@pytest.mark.parametrize("name", TABLES)
def test_every_row_of_a_table_is_read(read, name):
    assert texts(read(name, TABLES[name])) == TEXTS


@pytest.mark.parametrize("shape", ["columns", "index", "split", "table", "lists", "wrapped"])
def test_json_keeps_its_columns(read, shape):
    corpus = read("a.json", TABLES[f"{shape}.json"], text_column="text")
    assert [document.category for document in documents_of(corpus)] == LABELS


def test_one_record_is_one_document_and_unread_text_is_named(read):
    record = {"title": "The mill", "tags": ["a b"], "author": {"name": "A B"}, "body": TEXTS[0] * 3}
    assert texts(read("a.json", json.dumps(record))) == [TEXTS[0] * 3]
    corpus = read("a.csv", "text,story,more\n" + samples.each("ok then,{0},{0}\n"))
    assert "only 15% of the text; the rest, in 'story', 'more'" in corpus.notes[1]
    two = {"rows": samples.RECORDS, "others": [{"said": text} for text in TEXTS]}
    assert "under 'others', which were not read" in read("a.json", json.dumps(two)).notes[0]


def test_parquet_and_excel(read, tmp_path):
    table = samples.parquet_table(
        image=[b"\xff"] * 3000, label=LABELS * 1000, vector=[[0.5]] * 3000,
        a=[{"b": t} for t in TEXTS] * 1000
    )  # fmt: skip
    corpus = read("a.parquet", table)
    assert texts(corpus) == TEXTS * 1000 and corpus.text_column == "a.b"
    assert (documents_of(corpus)[-1].name, documents_of(corpus)[-1].category) == (
        "a.parquet row 3000",
        "shop",
    )
    tokens = samples.parquet_table(tokens=[None, *(text.split() for text in TEXTS)])
    assert texts(read("b.parquet", tokens)) == TEXTS
    book = openpyxl.Workbook()
    for row in [["Survey"], [], ["Label", "Text"], *zip(LABELS, TEXTS, strict=True)]:
        book.active.append(row)
    book.save(tmp_path / "a.xlsx")
    assert texts(read_corpus([tmp_path / "a.xlsx"], encoding="cp1252")) == TEXTS


def test_word_gives_tables_and_insertions_but_no_heads_fields_or_deletions(read):
    assert words(read("a.docx", samples.word_document())) == WORDS


def test_a_pdf_loses_its_running_heads_and_its_hyphens(read):
    bodies = [
        ["The ba-", "ker opens ear-"],
        ["ly. A child", "buys bread."],
        ["It closes", "at noon."],
    ]
    content = samples.pdf(*(["The Mill", *body, f"- {n} -"] for n, body in enumerate(bodies)), [])
    corpus = read("a.pdf", content)
    assert words(corpus) == WORDS and "no text on 1 of 4 pages" in corpus.notes[0]
    assert words(read("a.pdf", content, keep_markup=True)).count("the mill") == 3


def test_conll_gives_written_words_and_documents(read):
    rows = ["1-2\tdu", "1\tde", "2\tle", "2.1\test", "3\tpain"]
    sentence = "".join(row + "\t_" * 8 + "\n" for row in rows)
    corpus = read("a.conllu", f"# newdoc\n{sentence}\n" * 2)
    assert [(d.name, d.text) for d in documents_of(corpus)] == [
        ("a.conllu", "du pain"),
        ("a.conllu part 2", "du pain"),
    ]


def test_xml_blocks_end_sentences_and_lines_do_not(read):
    tei = "<TEI><head>Ode</head><lg>\n<l>a <title>b</title></l>\n<l>c</l></lg></TEI>"
    assert texts(read("a.xml", tei)) == ["Ode\n\na b\nc"]
    assert texts(read("a.xml", "<a>" * 50_000 + "deep" + "</a>" * 50_000)) == ["deep"]


def test_xml_reads_no_other_file(read, tmp_path):
    (tmp_path / "other").write_text("private")
    doctype = f'<!DOCTYPE a [<!ENTITY e SYSTEM "{(tmp_path / "other").as_uri()}">]>'
    with pytest.raises(InputError, match="undefined entity on line 1"):
        read("a.xml", doctype + "<a>&e;</a>")


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a.pdf", samples.pdf([], []), "such as a scan: run OCR"),
        ("a.pdf", b"%PDF-1.4 and no more", "cut off or damaged"),
        ("a.xml", '<?xml version="1.0"?>\n<a>\n<b></a>', "mismatched tag on line 3"),
        ("a.xml", "<mediawiki><page>x</page></mediawiki>", "WikiExtractor"),
        ("a.conllu", "1\ta\n\nx\tb\n", "line 3"),
        ("a.srt", "just words", "has no subtitles"),
    ],
)
def test_refusals_name_the_cause(read, name, content, message):
    with pytest.raises(InputError, match=message):
        read(name, content)


@pytest.mark.parametrize(
    ("module", "limit", "name"),
    [
        (pdf, "MAX_BYTES", "a.pdf"),
        (pdf, "MAX_PAGES", "a.pdf"),
        (xml_text, "MAX_BYTES", "a.docx"),
        (xml_text, "MAX_BYTES", "tei.xml"),
        (frames, "MAX_SUBTITLE_BYTES", "a.srt"),
        (tagged, "MAX_BYTES", "a.conllu"),
    ],
)
def test_limits(read, monkeypatch, module, limit, name):
    monkeypatch.setattr(module, limit, 1)
    files = MARKED_UP | {"a.pdf": samples.pdf(["a"], ["b"]), "a.docx": samples.word_document()}
    with pytest.raises(InputError, match="the limit of"):
        read(name, files[name])


@pytest.mark.parametrize("name", ["a.srt", "a.conllu", "wiki_00", "rootless.xml"])
def test_a_sample_may_end_anywhere(read, name):
    for size in range(5000, 5040, 7):
        assert words(read(name, f"{MARKED_UP[name]}\n" * 99, sample_bytes=size)).startswith(WORDS)


def test_a_sample_of_one_large_json_value(read):
    content = json.dumps({"text": dict(enumerate(TEXTS * 200))})
    assert texts(read("a.json", content, sample_bytes=5000))[:3] == TEXTS


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        ("我们喜欢小猫。他们喜欢小狗。", "gbk"),
        ("我們喜歡小貓。他們喜歡小狗。", "big5"),
        ("私は猫が好きです。犬も好きです。", "shift_jis"),
        ("Żółta łódź płynie po rzece. Łódź wraca późno.", "cp1250"),
        ("Příliš žluťoučký kůň úpěl ďábelské ódy.", "cp1250"),
        ("Η γάτα κοιμάται στο σπίτι.", "cp1253"),
    ],
)
def test_a_guessed_encoding_is_noted_once_with_the_setting(tmp_path, text, encoding):
    for name in "ab":
        (tmp_path / name).write_bytes(text.encode(encoding))
    corpus = read_corpus([tmp_path])
    (note,) = corpus.notes
    assert texts(corpus) == [text] * 2 and "a (and 1 more)" in note and "--encoding" in note


def test_the_keyword_keeps_markup(tmp_path):
    (path := tmp_path / "a.txt").write_text(MARKED_UP["penn.txt"], "utf-8")
    assert wv.count(path, keep_markup=True).rows[0] == "nn"


@pytest.mark.parametrize("name", MARKED_UP | TABLES)
def test_a_damaged_file_gives_text_or_our_own_error(read, name):
    for seed in range(20):
        with suppress(InputError):
            corpus = read(name, mutated((MARKED_UP | TABLES)[name].encode(), seed))
            assert all(text.encode() for text in texts(corpus))


def test_a_quotation_that_runs_over_the_rows_of_a_tsv_does_not_merge_them(read):
    said = ['"Go on', "and on", 'and stop."', "Then rest"]
    assert texts(read("a.tsv", "text\tn\n" + "".join(f"{text}\t1\n" for text in said))) == said
    assert texts(read("a.tsv", 'n\ttext\tm\n1\t"Go\non"\t2\n3\tStop\t4\n')) == ["Go\non", "Stop"]


def test_references_are_not_the_text_and_are_named(read):
    cited = "Roe A., On hens, 3, pp. 1-9 (1999); " * 3
    corpus = read("a.csv", "Summary,References\n" + samples.each(f'{{}},"{cited}"\n') + "Total,3\n")
    assert texts(corpus) == TEXTS and "'References'" in corpus.notes[1]


def test_a_stray_cell_far_from_the_table_is_moved_closer(tmp_path, monkeypatch):
    monkeypatch.setattr(workbooks, "MAX_CELLS", 1_000)
    book = openpyxl.Workbook()
    for row in [["Label", "Text"], *zip(LABELS, TEXTS, strict=True)]:
        book.active.append(row)
    book.active["XFD1048576"] = "x"
    book.save(tmp_path / "a.xlsx")
    assert texts(read_corpus([tmp_path / "a.xlsx"])) == TEXTS


def test_a_strict_word_document_with_a_broken_link(read):
    strict = "http://purl.oclc.org/ooxml/wordprocessingml/main"
    body = samples.each("<p><r><t>{}</t></r></p>")
    with zipfile.ZipFile(saved := io.BytesIO(), "w") as archive:
        archive.writestr("[Content_Types].xml", "<Types/>")
        archive.writestr("word/_rels/document.xml.rels", '<R><L Target="../NULL"/></R>')
        archive.writestr("word/document.xml", f'<document xmlns="{strict}">{body}</document>')
    assert words(read("a.docx", saved.getvalue())) == WORDS


@pytest.mark.parametrize("text", ["Кошка спит дома. ", "猫在家里睡觉。", "Le café est prêt. "])
def test_an_invalid_byte_well_into_utf8_changes_nothing_else(read, text):
    corpus = read("a.txt", text.encode() * 50 + b"\xff" + text.encode())
    assert texts(corpus) == [f"{text * 50}\ufffd{text}"] and "not valid utf-8" in corpus.notes[0]
