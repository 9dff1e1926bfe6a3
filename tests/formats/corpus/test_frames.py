"""Model-written samples of what frames a text, and of texts that only seem to have a frame."""

import os
import re
from contextlib import suppress

import pytest

from tests.formats.corpus.rows import columns_of, documents_of, mutated, words
from wvexplorer.model.errors import InputError

SAID = [
    "The kettle is on the stove.",
    "Did you feed the hens?",
    "Yes, and I shut the gate.",
    "Then we can go to town.",
    "Bring the blue basket.",
    "It hangs in the shed.",
]
WORDS = " ".join(SAID).lower().translate(dict.fromkeys(map(ord, ".,?")))
TAGS = ["NN", "DT", "VB"]
PEOPLE = ["Ines Roe", "Tom Vale"] * 3


def each(pattern, people=PEOPLE):
    turns = enumerate(zip(SAID, people, strict=True), 1)
    return "".join(pattern.format(text, n=n, who=who, WHO=who.upper()) for n, (text, who) in turns)


def tokens(pattern, between="\n", above=""):
    sentences = []
    for s, text in enumerate(SAID):
        lines = (
            pattern.format(word, n=n, s=s, tag=TAGS[n % 3], text=text.replace(",", ""))
            for n, word in enumerate(re.findall(r"\w+|\S", text), 1)
        )
        sentences.append(above + "\n".join(lines) + "\n")
    return between.join(sentences)


SPOKEN = {
    "zoom.vtt": "WEBVTT\n\n" + each("{n}\n00:00:0{n}.000 --> 00:00:0{n}.900\n{who}: {}\n\n"),
    "teams.vtt": "WEBVTT\n\n" + each("a1/{n}-0\n0:0:{n}.0 --> 0:0:{n}.90\n<v {who}>{}</v>\n\n"),
    "diarised.srt": each("{n}\n00:00:0{n},000 --> 00:00:0{n},900\n[{who}]: {}\n\n"),
    "teams.txt": each("0:0:{n}.0 --> 0:0:{n}.9\n{who}\n{}\n"),
    "otter.txt": each("{who}  {n}:05  \n{}\n\n"),
    "rev.txt": each("{who} (00:0{n}):\n{}\n\n"),
    "inline.txt": each("{who} [00:00:0{n}] {}\n"),
    "captions.txt": each("[{who}] 10:00:0{n}\n{}\n\n"),
    "stamp first.txt": each("[00:0{n}] {who}: {}\n"),
    "zoom chat.txt": each("10:00:0{n}\t{who}:\t{}\n"),
    "android.txt": "1/2/23, 9:00 AM - Messages are encrypted.\n"
    + each("1/1{n}/23, 9:0{n}\u202fPM - {who}: {}\n")
    + "1/19/23, 9:10 PM - Tom Vale: <Media omitted>\n",
    "iphone.txt": each("[1{n}.02.23, 09:00:0{n}] {who}: {}\r\n")
    + "\u200e[19.02.23, 09:10:00] Tom Vale: \u200eBild weggelassen\r\n",
    "finnish.txt": each("1{n}.2.2023 klo 9.0{n} - {who}: {}\n"),
    "telegram.txt": each("{who}, [1{n}.02.2023 09:00]\n{}\n\n"),
    "discord.txt": each("{who} — 02/1{n}/2023 9:00 AM\n{}\n"),
    "exporter.txt": each("[02/1{n}/2023 9:00 AM] {who}\n{}\n\n"),
    "irc.log": each("[09:0{n}] <{who}> {}\n"),
    "slack.txt": each("{who}\n  9:0{n} AM\n{}\n"),
    "f4.txt": each("{who}: {} #00:00:0{n}-3#\n\n"),
    "debate.txt": each("{n}. {who} (Leeds) (Lab): {}\n\n"),
    "interview.txt": each("{who}: {}\n"),
    "interview.md": each("**{who}:** {}\n\n"),
    "play.txt": each("{WHO}.\n{}\n\n"),
    "prose play.txt": each("{WHO}. {}\n\n"),
    "asides.txt": each("{WHO} (softly): {}\n\n"),
    "old play.txt": each("  {who}. {}\n"),
    "verse play.txt": each("{who}:\n{}\n\n"),
    "screenplay.txt": each("          {WHO}\n     {}\n\n"),
    "tei.xml": "<TEI><text>"
    + each("<sp><speaker>{who}.</speaker><l>{}</l></sp>")
    + "</text></TEI>",
    "spoken.xml": "<TEI><text>" + each('<u who="{who}">{}</u>') + "</text></TEI>",
}


@pytest.mark.parametrize("name", SPOKEN)
def test_speakers_become_a_column(read, name):
    corpus = read(name, SPOKEN[name])
    assert words(corpus) == WORDS
    assert [who.title() for who in columns_of(corpus.documents)["speaker"]] == PEOPLE
    assert "characters)" in corpus.notes[-1]
    assert name == "spoken.xml" or "roe" in words(read(name, SPOKEN[name], keep_markup=True))


@pytest.mark.parametrize(
    ("pattern", "people"),
    [
        ("{who}：{}\n", ["小林", "王老师"]),
        ("{who}. {}\n\n", ["Лиза", "Егор"]),
        ("{who}: {}\n", ["ines_r", "tom99"]),
        ("{who} : {}\n", ["Mme Roux", "Jean de Val"]),
        ("{who}: {}\n", ["Q", "A"]),
        ("*{who}:\t{}\n", ["CHI", "MOT"]),
        ("1{n}/02/2023, 09:00 - {who}: {}\n", ["+44 7700 900001", "mum ❤"]),
    ],
)
def test_names_of_other_kinds(read, pattern, people):
    corpus = read("a.txt", each(pattern, people * 3))
    assert words(corpus) == WORDS
    assert any(
        set(people) == {c.strip("*:") for c in cells}
        for cells in columns_of(corpus.documents).values()
    )


def test_a_message_keeps_its_date_and_its_further_lines(read):
    chat = each("1{n}/02/2023, 09:0{n} - {who}: {}\n") + "Note: buy oats\n\n42\n"
    corpus = read("a.txt", chat)
    assert documents_of(corpus)[-1].text == f"{SAID[-1]}\nNote: buy oats\n42"
    assert columns_of(corpus.documents)["date"][:2] == ["11/02/2023", "12/02/2023"]


def test_a_message_may_start_with_a_quotation(read):
    corpus = read("a.txt", each("1{n}/02/2023, 09:0{n} - {who}: “{}”\n"))
    assert words(corpus) == WORDS
    assert (
        f"({6 * len('11/02/2023, 09:01 - : ') + len(''.join(PEOPLE)) + 6} char" in corpus.notes[-1]
    )


def test_a_sentence_runs_through_one_speakers_cues(read):
    cues = ["Ann: We went", "Ann: to town", "Bo: Why", "Bo: then"]
    text = "".join(f"00:0{n}.000 --> 00:0{n}.900\n{cue}\n\n" for n, cue in enumerate(cues))
    found = documents_of(read("a.vtt", "WEBVTT\n\n" + text))
    assert [each.text for each in found] == ["We went\nto town", "Why\nthen"]


FRAMED = {
    "whisper.txt": each("[00:0{n}.000 --> 00:0{n}.900]  {}\n"),
    "faster.txt": each("[{n}.00s -> {n}.90s] {}\n"),
    "youtube.txt": each("0:0{n}\n{}\n"),
    "lyrics.lrc": each("[00:0{n}.50]{}\n"),
    "diary.txt": each("2023-02-1{n}\n{}\n\n"),
    "labels.txt": each("__label__a __label__b{n} {}\n"),
    "labels last.txt": each("{}\t__label__a\n"),
    "sms.txt": each("{who}\t{}\n", ["ham", "spam"] * 3),
    "ratings.txt": each("{}\t{who}\n", "010110"),
    "moods.txt": each("{};{who}\n", ["joy", "fear"] * 3),
    "header.txt": "id|text\n" + each("{n}|{}\n"),
    "wrapped.txt": each('<post id="{n}">{} &</post>\n'),
    "trec.txt": each("<DOC>\n<DOCNO> A-{n} </DOCNO>\n<TEXT>\n<P>{}</P>\n</TEXT>\n</DOC>\n"),
    "news.txt": each(
        "  {n} of 6 DOCUMENTS\n\n  The Daily Hen\n\n  May {n}, 2001 Friday\n\nBYLINE: Al\n\n"
        "LENGTH: {n} words\n\n{}\n\nLOAD-DATE: 2001\n\n  All Rights Reserved\n\n"
    ),
    "mail.txt": each("From: al{n}\nSubject: hens\n\n{}\n\n"),
    "reviews.txt": each("product/id: B{n}\nreview/score: {n}.0\nreview/text: {}\n\n"),
    "refs.ris": each("TY  - JOUR\nAU  - Roe\nAU  - Li\nPY  - 200{n}\nAB  - {}\nER  - \n\n"),
    "refs.txt": each("PT J\nAU Roe, I\nAB {}\nPY 200{n}\nER\n\n"),
    "leipzig.txt": each("{n}\t{}\n"),
    "mecab.txt": tokens("{0}\t名詞,一般,{0}", "EOS\n"),
    "headless.csv": tokens('"{}",{tag}'),
    "tweets.js": "window.A.b = [" + each('{{"t": {{"id": "{n}", "full_text": "{}"}}}},')[:-1] + "]",
    "bio.txt": tokens("{}\tO"),
    "bio spaced.txt": tokens("{} B-{tag}"),
    "bio.tsv": tokens("{}\t0"),
    "chunks.txt": tokens("{} {tag} I-NP"),
    "treetagger.txt": tokens("{0}\t{tag}\t{0}", ""),
    "numbered.tsv": tokens("{n}\t{}\t{tag}", above="# sent_id = 1\n"),
    "onto.txt": tokens("bc/a 0 {n} {} {tag} * -"),
    "cwb.txt": '<text id="a">\n' + tokens("{}\t{tag}", "</s>\n", "<s>\n") + "</s>\n</text>\n",
    "udpipe.csv": "doc_id,sentence_id,sentence,token_id,token,upos\n"
    + tokens('d,{s},{text},{n},"{}",{tag}', ""),
    "tidy.csv": "line,word\n" + tokens('{s},"{}"', ""),
    "table.txt": "sentence_id\ttoken\tpos\n" + tokens("{s}\t{}\t{tag}", ""),
    "trees.mrg": "( (S " + tokens("  ({tag} {})", "))\n( (S ") + "))",
    "chunked.pos": tokens("[ {}/{tag} ]"),
    "alto.xml": "<alto><Description><fileName>scan one</fileName></Description><TextBlock>"
    + f"<TextLine>{tokens('<String CONTENT={!r}/><SP/>')}</TextLine></TextBlock></alto>",
    "page.xml": "<PcGts><TextRegion>"
    + each("<TextLine><TextEquiv><Unicode>{}</Unicode></TextEquiv></TextLine>")
    + f"<TextEquiv><Unicode>{each('{} ')}</Unicode></TextEquiv></TextRegion></PcGts>",
    "treebank.xml": f"<treebank><s>{tokens('<word form={!r} lemma={tag!r}/>')}</s></treebank>",
}


@pytest.mark.parametrize("name", FRAMED)
@pytest.mark.parametrize("end", ["\n", "\r\n"])
def test_only_the_words_are_read(read, name, end):
    assert words(read(name, FRAMED[name].replace("\n", end))) == WORDS


def test_fields_labels_and_attributes_become_columns(read):
    def column(name, title):
        return columns_of(read(name, FRAMED[name]).documents)[title]

    assert column("news.txt", "date") == [f"May {n}, 2001" for n in range(1, 7)]
    assert column("refs.ris", "au") == ["Roe; Li"] * 6
    assert column("labels.txt", "label")[0] == "a b1"
    assert column("wrapped.txt", "id") == list("123456")
    assert column("cwb.txt", "id") == ["a"]


def test_a_record_may_begin_with_its_headline_and_end_in_a_mark(read):
    news = each(
        "Hens {who} {n}!\nSection: A\nLength: {n}\nBody\n{}\nLoad-Date: 1\nEnd of Document\n"
    )
    assert (
        documents_of(read("a.txt", news))[1].text.split() == f"Hens Tom Vale 2! {SAID[1]}".split()
    )


@pytest.mark.parametrize("name", ["android.txt", "whisper.txt", "news.txt", "play.txt"])
def test_a_long_file_reads_the_same(read, monkeypatch, name):
    monkeypatch.setattr("wvexplorer.formats.corpus.documents.LONG_BYTES", 10)
    assert words(read(name, (SPOKEN | FRAMED)[name])) == WORDS


WHOLE = [
    "He said: we leave at dawn.\nShe said: not yet.\nHe said: why?\nShe said: the hens.\n",
    "Listen: the rain\nListen: the wind\nListen: the gate\nListen: the hens\n",
    "Oats: a grain.\nHen: a bird.\nGate: a door.\nShed: a hut.\nRake: a tool.\n",
    "cut: to part\ncut: to stop\nbus: to ride\ncut: to mow\nbus: to send\nraft: to float\n",
    "BANK: a shore.\n\nBANK: a lender.\n\nBAT: a club.\n\nBAT: a beast.\n\n",
    "".join(f"4:{n + 7} {text}\n" for n, text in enumerate(SAID)),
    "Note: it rains.\n\n" + each("{}\n\n") + "Note: it stops.\n\nTip: wait.\n\nTip: run.\n",
    "We met at 10:30\nand left at 11:45\nto be home by 12:15\nand in bed at 1:00\n",
    "他说：“走吧。”\n她说：“不行。”\n他说：“为什么？”\n她说：“下雨了。”\n",
    each("Mr. Vale spoke. {}\n") + each("Mrs. Roe spoke. {}\n"),
    each("{who}. {}\n", ["Yes", "No"] * 3),
    "I\n\nThe rain falls\non the shed\n\nII\n\nThe wind blows\nat the gate\n\n" * 3,
    "The rain falls\nHey ho\nThe wind blows\nHey ho\n\n" * 4,
    "I like NLP\nyou like NLP\nwe love AI\n\nI love NLP\nthey like AI\n",
    "Où est la clé ? Il est là .\n" * 6,
    "<s> I am Sam </s>\n<s> Sam I am </s>\n<s> I like ham </s>\n",
    "\tThe rain falls\n\ton the shed\n\tand the gate\n\tall day\n",
    "red,green,blue\nwe saw a hen,and a fox,too\nthe end,at last,now\n",
    "Save it in C:\\new\\table, then type \\newline or \\textbf{x}.\n",
    "Think: the rain falls\non the shed and on the gate\nall day and night\n\n" * 4,
    "À la fête… Ângela a dit « voilà » : été, où, SÃO PAULO.\n",
]


@pytest.mark.parametrize("text", WHOLE, ids=range(len(WHOLE)))
def test_prose_and_verse_stay_whole(read, text):
    corpus = read("a.txt", text)
    assert [each.text for each in corpus.documents] == [text]
    assert not corpus.has_markup


def test_a_column_that_counts_words_holds_no_tokens(read):
    table = "words,text\n" + each("{who},我们明天去图书馆看书{n}\n", "898989")
    assert read("a.csv", table).text_column == "text" and "我们" in words(read("a.csv", table))


def test_an_entitys_semicolon_parts_no_cells(read):
    assert words(read("a.txt", each("{who}&#39;s {}\n", ["It", "He"] * 3))).startswith("it's the")


def test_a_speech_in_verse_keeps_its_first_line(read):
    play = each("{WHO}: over hill\nand over dale {n} we go\nthrough bush and through briar\n\n")
    assert words(read("a.txt", play)).count("over hill") == 6


SOUND = "I don’t mind the café.\nМы дома 😂"


@pytest.mark.parametrize(
    "damaged",
    [
        SOUND.encode().decode("latin-1"),
        SOUND[:22].encode().decode("mac-roman") + SOUND[22:],
        str(SOUND.encode()),
        ascii(SOUND)[1:-1],
        "I don\\u2019t mind the caf\\u00e9.\\r\\nМы дома \\ud83d\\ude02",
        "I don<U+2019>t mind the caf<U+00E9>.\nМы дома <U+0001F602>",
        "I don<e2><80><99>t mind the caf<c3><a9>._x000D_\nМы дома",
    ],
    ids=range(7),
)
def test_what_an_export_damaged_is_mended(read, damaged):
    for name, content in (("a.csv", f'id,text\n1,"{damaged}"\n'), ("a.txt", damaged)):
        corpus = read(name, content)
        assert words(corpus) == "i don't mind the café мы дома"
        assert "mended" in corpus.notes[-1]
        assert "mended" not in " ".join(read(name, content, keep_markup=True).notes)


def test_letter_spaced_chinese_is_joined_unless_it_was_meant(read):
    spaced = " ".join("学生喜欢历史老师喜欢学校")
    assert "学生" in words(read("a.txt", f"{spaced}。\n" * 3))
    assert "学生" not in words(read("a.txt", f"{spaced} 。\n" * 3))


def test_what_is_not_read_is_named(read):
    with pytest.raises(InputError, match="FineReader"):
        read("a.xml", "<document><line><charParams>a</charParams></line></document>")
    corpus = read("a.txt", each("{} at 10:3{n}:00 <seg n=1> </seg> ") * 3)
    assert corpus.odd_tokens[:2] == ("seg", "10") and "seg, 10" in corpus.notes[-1]


def test_a_damaged_file_gives_text_or_our_own_error(read):
    for name, content in (SPOKEN | FRAMED).items():
        for seed in range(int(os.environ.get("WVEXPLORER_MUTATIONS", 3))):
            with suppress(InputError):
                corpus = read(name, mutated(content.encode(), seed))
                assert all(each.text.encode() for each in documents_of(corpus))
