import bz2
import gzip
import lzma
import shutil
from contextlib import suppress

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.formats.corpus.rows import documents_of
from wvexplorer.formats.corpus.reader import read_corpus
from wvexplorer.formats.probe import probe
from wvexplorer.model import limits
from wvexplorer.model.errors import InputError

FRENCH = "Le garçon a mangé une crème brûlée à côté du café.\nC’était très bon.\n"
RUSSIAN = "Мальчик съел пирожное возле кафе.\nБыло очень вкусно, и он пришёл ещё раз.\n"
ROWS = [("It was good, really.", "pos"), ("A dull plot", "neg"), ('She said "wow" twice', "pos")]
CSV = 'review,label\n"It was good, really.",pos\nA dull plot,neg\n"She said ""wow"" twice",pos\n'
TSV = "review\tlabel\n" + "".join(f"{text}\t{label}\n" for text, label in ROWS)


@pytest.fixture
def save(tmp_path):
    def save(name, content):
        path = tmp_path / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return path

    return save


def texts(path, **options):
    return [document.text for document in documents_of(read_corpus([path], **options))]


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        *[(FRENCH, name) for name in ("utf-8", "utf-8-sig", "utf-16", "utf-32", "cp1252")],
        *[(RUSSIAN, name) for name in ("utf-8", "utf-16", "cp1251")],
        ("the café", "cp1252"),
        ("Ação não são", "cp1252"),
        ("BMW and OTTO are names", "utf-8"),
        ("BMW. " + FRENCH, "cp1252"),
        ("The years of rest¡Xand then the day of our nation¡¦s trial. " * 20, "cp1252"),
        ("кошка спит дома", "cp1251"),
        ('{"a":"Mima 👩‍🎨 ✅ café"}', "utf-8"),
    ],
)
def test_encodings(save, text, encoding):
    (document,) = read_corpus([save("a.txt", text.encode(encoding))]).documents
    assert (document.text, document.encoding) == (text, encoding.removesuffix("-sig"))


@pytest.mark.parametrize("encoding", ["utf-8", "cp1252"])
def test_an_accent_far_into_a_file_is_seen(save, encoding):
    text = "plain words " * 50_000 + "un café au lait"
    assert texts(save("a.txt", text.encode(encoding))) == [text]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_a_long_plain_text_stays_bytes_and_reads_the_same(save, monkeypatch, encoding):
    monkeypatch.setattr("wvexplorer.formats.corpus.documents.LONG_BYTES", 10)
    (text,) = texts(save("a.txt", FRENCH.encode(encoding)))
    assert "".join(text.pieces(1)) == FRENCH
    assert texts(save("a.csv", CSV.encode(encoding))) == [text for text, _ in ROWS]


def test_the_user_can_name_the_encoding(save):
    assert texts(save("a.txt", FRENCH.encode("utf-16-le")), encoding="utf-16") == [FRENCH]
    assert texts(save("a.txt", "żółć".encode("cp1250")), encoding="Windows-1250") == ["żółć"]
    assert texts(save("b.txt", FRENCH.encode("utf-16-le")), encoding="utf-16-le") == [FRENCH]
    assert "not valid" in read_corpus([save("c.txt", b"a \xff b")], encoding="utf8").notes[0]
    with pytest.raises(InputError, match="not a known encoding"):
        texts(save("d.txt", "a"), encoding="hex")


@pytest.mark.parametrize("packing", [gzip, bz2, lzma])
def test_compression_is_known_by_content(save, packing):
    packed = packing.compress(FRENCH.encode() * 500)
    assert texts(save("a.dat", packed)) == [FRENCH * 500]
    assert probe([save("a.dat", packed)]).size == len(FRENCH.encode()) * 500
    with pytest.raises(InputError, match="cut off or damaged"):
        texts(save("b.dat", packed[:-20]))


@pytest.mark.parametrize("archive", [None, "zip", "gztar"])
def test_folders_and_archives_of_them_agree(save, tmp_path, archive):
    save("c/news/old/b.txt.gz", gzip.compress(b"two"))
    save("c/a.txt", "one")
    save("c/.DS_Store", "x")
    save("c/paper.pdf", "%PDF-1.4")
    save("c/empty.txt", " \n")
    path = tmp_path / "c"
    if archive:
        path = tmp_path / shutil.make_archive(str(path), archive, tmp_path, "c")
    corpus = read_corpus([path])
    assert [(d.name, d.category, d.text) for d in documents_of(corpus)] == [
        ("a.txt", "", "one"),
        ("news/old/b.txt.gz", "news/old", "two"),
    ]
    assert len(corpus.skipped) == 3
    assert any("paper.pdf: a PDF" in line for line in corpus.skipped)
    assert probe([path]).kind == "corpus"


def test_order_repeats_and_link_loops_change_nothing(save, tmp_path):
    a, b = save("x/t.txt", "one"), save("y/t.txt", "two")
    (tmp_path / "x" / "loop").symlink_to(tmp_path / "x")
    assert read_corpus([b, a, b]) == read_corpus([a.parent, b.parent])
    assert [d.name for d in read_corpus([b, a]).documents] == ["x/t.txt", "y/t.txt"]


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.csv", CSV),
        ("a.CSV", "\ufeff" + CSV.replace("\n", "\r\n\r\n").replace("review,label", "Review,LABEL")),
        ("a.csv", CSV.replace("\n", "\r")),
        ("a.csv", "Film reviews,\n,\n" + CSV),
        ("a.csv", CSV.replace(",pos", ";pos").replace(",neg", ";neg").replace(",label", ";label")),
        ("a.csv", "sep=,\n" + CSV),
        ("a.tsv", TSV),
        ("a.tsv", TSV.encode("utf-16")),
        ("a.csv.gz", gzip.compress(CSV.encode(), mtime=0)),
        (
            "a.jsonl",
            '{"id": 1, "review": "It was good, really.", "label": "pos"}\n\n'
            '{"review": "A dull plot", "label": "neg"}\r\n'
            '{"review": "She said \\"wow\\" twice", "label": "pos"}\n{"review": null}',
        ),
    ],
)
def test_tables_as_people_save_them(save, name, content):
    path = save(name, content)
    assert probe([path]).kind == "corpus"
    for options in ({}, {"text_column": "review", "label_column": "label"}):
        corpus = read_corpus([path], **options)
        assert [(d.text, d.category) for d in documents_of(corpus)] == ROWS
        assert corpus.text_column.lower() == "review"
        assert corpus.text_column in corpus.columns


def test_tables_without_a_header_quotes_or_a_second_column(save):
    messages = save("a.tsv", 'ham\t"Go on then, she said\nspam\tWin now\nham\tSee you\n')
    corpus = read_corpus([messages], label_column="1")
    assert [d.text for d in documents_of(corpus)] == ['"Go on then, she said', "Win now", "See you"]
    assert [d.category for d in documents_of(corpus)] == ["ham", "spam", "ham"]
    assert texts(save("b.csv", "text\nwell, yes\nno, never\n")) == ["well, yes", "no, never"]
    assert texts(save("b.csv", "Hello, my friend.\nGo.\n")) == ["Hello, my friend.", "Go."]
    assert texts(save("c.txt", TSV), text_column="label") == ["pos", "neg", "pos"]
    assert texts(save("d.csv", 'id,text\n1,"a\nb<br />c"\n')) == ["a\nb\nc"]


def test_a_header_may_have_more_columns_than_most_rows_fill(save):
    table = save("a.csv", "id,text,remark\n1,one two,\n2,three,\n3,four,checked\n")
    assert texts(table) == ["one two", "three", "four"]


def test_markup_is_left_out(save):
    page = (
        "<!DOCTYPE html><head><title>Tab</title><style>p{}</style></head><h1>Cats</h1>"
        "<p>Fish &amp;\n\n <b>ch</b>ips<br>daily<script>a<b</script><![x]><!-- no --></p>"
    )
    markdown = "---\ntitle: Tab\n---\n# Cats\nFish & [**ch**ips](http://example.org)\ndaily\n"
    assert texts(save("page", page)) == texts(save("a.md", markdown))
    assert texts(save("page", page)) == ["Cats\n\nFish & chips\ndaily"]
    assert texts(save("a.txt", "<unk> and <b>")) == ["<unk> and <b>"]


@pytest.mark.parametrize("opening", ["<a ", '<a b="', "<a b='", "</a ", "<!-- ", "<? "])
def test_markup_left_open_is_not_text(save, opening):
    assert texts(save("a.html", "<p>Fish &amp; chips" + opening * 301)) == ["Fish & chips"]


def test_an_epub_gives_its_pages(save, tmp_path):
    save("book/mimetype", "application/epub+zip")
    save("book/META-INF/container.xml", "<container>wrapping</container>")
    save("book/text/content.opf", "<package>wrapping</package>")
    save("book/text/one.xhtml", '<?xml version="1.0"?><html><p>Call me</p></html>')
    save("book/text/two.xhtml", '<?xml version="1.0"?><html><p>later</p></html>')
    packed = shutil.make_archive(str(tmp_path / "book"), "zip", tmp_path / "book")
    book = (tmp_path / packed).rename(tmp_path / "book.epub")
    assert (probe([book]).kind, texts(book)) == ("corpus", ["Call me", "later"])


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16"])
@pytest.mark.parametrize("size", range(5000, 5008))
def test_a_sample_ends_on_a_whole_character(save, encoding, size):
    text = "мир😀 " * 5000
    (sample,) = texts(save("a.txt", text.encode(encoding)), sample_bytes=size)
    assert text.startswith(sample)
    assert 1000 < len(sample) < 3000


def test_a_sample_may_end_inside_a_row(save):
    table = save("a.csv", "id,text\n" + '1,"some words, and more words"\n' * 2000)
    records = save("a.jsonl", '{"text": "some words, and more words"}\n' * 2000)
    for path in (table, records):
        assert set(texts(path, sample_bytes=5000)) == {"some words, and more words"}


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a.txt", "", "a.txt is empty"),
        ("a.txt", "%PDF-1.7 ...", "is a PDF"),
        ("a.png", b"\x89PNG\r\n", "is an image"),
        ("a.dat", bytes(range(256)), "is not text"),
        ("a.csv", 'id,text\n1,fine\n2,"open\n3,more\n', "quotation mark .* line 3"),
        ("a.csv", "id,text\n1,a\n2,b,c\n3,d\n", "3 cells on line 3"),
        ("a.jsonl", '{"text": "a"}\n{"text": \n', "JSON .* line 2"),
    ],
)
def test_bad_files_are_explained(save, name, content, message):
    with pytest.raises(InputError, match=message):
        texts(save(name, content))


def test_what_is_missing_is_named(save, tmp_path):
    with pytest.raises(InputError, match="no text in"):
        texts(tmp_path)
    with pytest.raises(InputError, match="gone does not exist"):
        texts(tmp_path / "gone")
    with pytest.raises(InputError, match="no column 'body', only review, label"):
        texts(save("a.csv", CSV), text_column="body")


def test_the_size_limit_ends_the_whole_job(save, tmp_path, monkeypatch):
    monkeypatch.setattr(limits, "MAX_UNPACKED_BYTES", 100_000)
    save("a.txt", "fine")
    save("b.gz", gzip.compress(b"a " * 100_000))
    with pytest.raises(InputError, match="unpacks to more than the limit"):
        texts(tmp_path)


def test_cancel_gets_through(save):
    def cancel(stage, done):
        raise TimeoutError

    with pytest.raises(TimeoutError):
        texts(save("a.txt", "some text"), progress=cancel)


PIECES = [*'ab1,;\t"\n\r {}[]:<>&#\0é', '{"text":', "<![", "<p>", "sep=", "\\ud800", "&#x"]


@pytest.mark.parametrize("suffix", ["txt", "csv", "tsv", "jsonl", "html", "md"])
@given(
    content=st.lists(st.sampled_from(PIECES), max_size=40).map("".join)
    | st.tuples(
        st.sampled_from([b"", b"\xff\xfe", b"PK\x03\x04", b"\x1f\x8b\x08"]), st.binary()
    ).map(b"".join)
)
def test_any_file_gives_text_or_our_own_error(save, suffix, content):
    with suppress(InputError):
        assert all(text.encode() for text in texts(save(f"a.{suffix}", content)))


def test_merged_headings_above_the_header_are_a_title(tmp_path):
    (path := tmp_path / "t.csv").write_text("Details,,Values\ntext,label,score\nA cat.,pets,4\n")
    assert [(d.text, d.category) for d in documents_of(read_corpus([path]))] == [("A cat.", "pets")]
