import shutil

import pytest

import wvexplorer as wv
from tests.formats.vectors.samples import LISTS, VECTORS, WORDS, joined, lines
from wvexplorer.formats.files.packing import MemberChoiceError
from wvexplorer.formats.probe import probe

GLOVE = lines(lambda word, vector: " ".join([word, *map(str, vector)]))
pytestmark = pytest.mark.filterwarnings("ignore::UserWarning")


def test_gloves_output_opens_its_text_file(save, tmp_path):
    save(VECTORS.astype(float).tobytes() * 9, "out/vectors.bin")
    save(bytes(range(256)) * 9, "out/cooccurrence.bin")
    save("".join(f"{word} 9\n" for word in WORDS), "out/vocab.txt")
    save("How these were made. " * 99, "out/README.md")
    folder = save(GLOVE, "out/vectors.txt").parent
    with pytest.warns(UserWarning, match=r"from vectors.txt"):
        assert wv.load(folder).words == WORDS
    assert wv.load(sorted(folder.iterdir())).words == WORDS
    assert wv.load(shutil.make_archive(str(folder), "zip", folder)).words == WORDS


def test_several_vector_files_are_offered(save, tmp_path):
    save(GLOVE, "1900/v.txt")
    save(GLOVE.upper(), "1990/v.txt")
    with pytest.raises(MemberChoiceError, match=r"1900/v.txt, 1990/v.txt"):
        wv.load(tmp_path)
    assert wv.load(tmp_path, member="1990/v.txt").words[0] == "THE"


def test_a_tensorboard_log(save, tmp_path):
    def entry(step):
        save(joined(LISTS, "\t"), f"run/{step}/a.tsv")
        save("\n".join(f"{word}{step}" for word in WORDS), f"run/{step}/b.tsv")
        paths = f'metadata_path: "/moved/{step}/b.tsv"\n tensor_path: "{step}/a.tsv"'
        return f'embeddings {{\n tensor_name: "default:{step}"\n {paths}\n}}\n'

    save(bytes(999), "run/events.out.tfevents.1")
    config = save(entry("_x"), "run/projector_config.pbtxt")
    assert wv.load(tmp_path).words[0] == wv.load(config).words[0] == "the_x"
    save(entry("_x") + entry("_y"), "run/projector_config.pbtxt")
    assert wv.load(config.parent, member="_y/a.tsv").words[0] == "the_y"
    config = save('embeddings { tensor_name: "emb" }', "keras/projector_config.pbtxt")
    with pytest.raises(wv.InputError, match="TensorFlow checkpoint"):
        wv.load(config.parent)


def test_vectors_among_texts_are_left_out(save, tmp_path):
    save("The cat sat on the mat. " * 99, "story.txt")
    save(GLOVE, "saved.txt")
    save(GLOVE.replace(" ", "/"), "odd.txt")
    assert probe([tmp_path]).kind == "corpus"
    with pytest.warns(UserWarning, match=r"saved.txt: a file of vectors; odd.txt: mostly numbers"):
        assert set(wv.count(tmp_path).rows) == {"the", "cat", "sat", "on", "mat"}


def test_a_text_of_numbers_is_read_only_on_request(save):
    path = save(lines(lambda word, vector: f"<{'/'.join(map(str, vector))}>{word}"))
    with pytest.raises(wv.InputError, match=r"mostly numbers.*--kind corpus"):
        wv.load(path)
    assert "king" in wv.count(path, kind="corpus").rows
    assert "1066" in wv.count(save("In 1066, 1215 and 1485 the realm was shaken. " * 9)).rows
