import json
from contextlib import suppress

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from safetensors.numpy import save_file

from tests.formats.hub.models import BERT, LAYER, rows, shard, write_model
from wvexplorer.formats.hub.token_table import is_model_folder, read_token_table
from wvexplorer.model.errors import InputError

BERT_WORDS = [("the", 5), ("paris", 6), ("2010", 8), ("b", 3), ("c", 4)]


def table(folder, **options):
    """Each word with the row of the model that its vector came from."""
    embedding = read_token_table(str(folder), **options).embedding
    assert (embedding.vectors[:, 1:] == [-0.5, 2]).all()
    return [(word, int(embedding[word][0]) - 1) for word in embedding.words]


def write_weights(folder, header, data):
    text = json.dumps(header).encode()
    (folder / "model.safetensors").write_bytes(len(text).to_bytes(8, "little") + text + data)


@pytest.mark.parametrize("dtype", [np.float16, np.float32, np.float64])
def test_word_pieces(tmp_path, dtype):
    assert table(write_model(tmp_path, dtype=dtype)) == BERT_WORDS
    assert table(tmp_path, limit=2) == BERT_WORDS[:2]
    assert dict(table(tmp_path, all_tokens=True)) == {token: i for i, token in enumerate(BERT)}


def test_bfloat16(tmp_path):
    data = rows(9).astype("<f4").view("<u2")[:, 1::2].tobytes()
    header = {"wte.weight": {"dtype": "BF16", "shape": [9, 3], "data_offsets": [0, len(data)]}}
    write_weights(write_model(tmp_path), header, data)
    assert table(tmp_path) == BERT_WORDS


def test_shards_and_a_plain_vocabulary(tmp_path):
    shard(write_model(tmp_path))
    (tmp_path / "tokenizer.json").unlink()
    (tmp_path / "vocab.txt").write_bytes("\r\n".join(BERT).encode() + b"\r\n")
    assert table(tmp_path) == BERT_WORDS
    (tmp_path / "model-2.safetensors").unlink()
    (tmp_path / "model-1.safetensors").unlink()
    with pytest.raises(InputError, match="lacks model-2"):
        table(tmp_path)


def test_byte_level_tokens(tmp_path):
    tokens = ["Ġt", "Ġthe", "the", "ĠParis", "ĠcafÃ©", "ĠÐ¼Ð¸ÑĢ", "ĠÃ", "Ġ,", "##", "<|end|>"]
    write_model(tmp_path, tokens, ["<|end|>"])
    assert table(tmp_path) == [("the", 1), ("Paris", 3), ("café", 4), ("мир", 5), ("t", 0)]
    everything = read_token_table(str(tmp_path), all_tokens=True)
    assert sorted(everything.metadata["token"]) == sorted(tokens)
    assert everything.embedding["paris"][0] == 4
    assert everything.embedding["##the"][0] == 3


def test_sentence_pieces_are_ordered_by_probability(tmp_path):
    tokens = ["<s>", "▁rare", "▁", "s", "▁the", "中国", "▁中国"]
    write_model(tmp_path, tokens, ["<s>"], scores=[0, -9, -1, -2, -3, -4, -5])
    assert table(tmp_path) == [("the", 4), ("中国", 5), ("rare", 1)]
    assert len(table(tmp_path, all_tokens=True)) == 7


def test_end_of_word_marks(tmp_path):
    write_model(tmp_path, ["th", "the</w>", "cat</w>"], [])
    assert table(tmp_path) == [("the", 1), ("cat", 2)]


def test_added_tokens_are_whole_words(tmp_path):
    path = write_model(tmp_path, ["Ġthe", "Ġcat", "ing"], []) / "tokenizer.json"
    tokenizer = json.loads(path.read_text("utf-8"))
    tokenizer["added_tokens"] = [{"id": 3, "content": "café"}, {"id": 4, "content": "<url>"}]
    path.write_text(json.dumps(tokenizer), "utf-8")
    assert table(tmp_path) == [("the", 0), ("cat", 1), ("café", 3)]


def test_a_static_model_in_its_own_folder(tmp_path):
    (tmp_path / "README.md").write_text("A static model")
    write_model(tmp_path / "0_StaticEmbedding")
    assert is_model_folder(tmp_path) and table(tmp_path) == BERT_WORDS


def test_model2vec_shares_and_weighs_its_rows(tmp_path):
    path = write_model(tmp_path, ["the", "cat", "dog"], []) / "model.safetensors"
    tensors = {"embeddings": rows(2), "weights": np.array([0.5, 2, 3])}
    save_file({**tensors, "mapping": np.array([1, 0, 1])}, path)
    found = read_token_table(str(tmp_path)).embedding.vectors
    assert found.tolist() == [[1, -0.25, 1], [2, -1, 4], [6, -1.5, 6]]
    save_file({**tensors, "mapping": np.array([1, 0, 2])}, path)
    with pytest.raises(InputError, match="mapping names rows"):
        table(tmp_path)


def test_recognises_model_folders(tmp_path):
    (tmp_path / "vocab.txt").write_text("a corpus may have this name")
    assert not is_model_folder(tmp_path)
    assert not is_model_folder(tmp_path / "vocab.txt")
    assert is_model_folder(write_model(tmp_path))


def test_faults_are_named(tmp_path):
    weights = write_model(tmp_path) / "model.safetensors"

    def refused(cause):
        with pytest.raises(InputError, match=cause):
            table(tmp_path)

    weights.write_bytes(weights.read_bytes()[:-200])
    refused("cut off")
    weights.write_text("version https://git-lfs.github.com/spec/v1\n")
    refused("git lfs pull")
    weights.write_text("<html>Not found</html>")
    refused("damaged")
    entry = {"dtype": "F32", "shape": [2, 1], "data_offsets": [0, 8]}
    write_weights(tmp_path, {LAYER: entry}, bytes(8))
    refused("do not belong together")
    write_weights(tmp_path, {LAYER: {**entry, "dtype": "I8"}}, bytes(8))
    refused("quantised")
    write_weights(tmp_path, {"conv.weight": entry}, bytes(8))
    refused("no table of token vectors")
    weights.rename(tmp_path / "pytorch_model.bin")
    refused("pickles")
    (tmp_path / "tokenizer.json").unlink()
    refused("no tokenizer")


JSON = st.recursive(
    st.none() | st.integers(-2, 12) | st.floats() | st.sampled_from(["F32", "ab", "\ud800"]),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.sampled_from(BERT), inner),
    max_leaves=6,
)


@given(JSON, st.sampled_from(["dtype", "shape", "data_offsets", "header", "vocab", "added"]))
def test_no_content_fails_with_another_error(tmp_path, value, place):
    entry = {"dtype": "F32", "shape": [9, 3], "data_offsets": [0, 108], place: value}
    write_weights(tmp_path, entry.get("header", {LAYER: entry}), rows(9).tobytes())
    vocab = entry.get("vocab", {"the": 0})
    tokenizer = {"model": {"vocab": vocab}, "added_tokens": entry.get("added")}
    (tmp_path / "tokenizer.json").write_text(json.dumps(tokenizer), "utf-8")
    with suppress(InputError):
        assert len(read_token_table(str(tmp_path), all_tokens=True).embedding)
