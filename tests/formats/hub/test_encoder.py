import json
import sys

import numpy as np
import pytest
from safetensors.numpy import load_file, save_file
from scipy.special import ndtr

from tests.formats.hub import tiny
from tests.formats.hub.tiny import TOKENS, write_model
from wvexplorer.formats.hub.encoder import Encoder
from wvexplorer.model.errors import InputError
from wvexplorer.model.items import Marked
from wvexplorer.model.transformer import EXACT_GELU, apply_gelu


def states(encoder, tokens):
    """Layers x tokens x dimensions."""
    return np.array(list(encoder.network.states([[TOKENS.index(t) for t in tokens.split()]])))


def sentence_model(folder, pooling, *more, **files):
    kinds = [("Transformer", ""), ("Pooling", "1_Pooling"), *((kind, kind) for kind in more)]
    modules = [{"type": f"sentence_transformers.models.{k}", "path": path} for k, path in kinds]
    files = {f"{name}.json": content for name, content in files.items()}
    return write_model(
        folder, files={"modules.json": modules, "1_Pooling/config.json": pooling} | files
    )


@pytest.mark.parametrize("prefix", ["", "model."])
@pytest.mark.parametrize("family", tiny.FAMILIES)
def test_every_layer_is_as_transformers_gave_it(tmp_path, family, prefix):
    network = Encoder(write_model(tmp_path, family, prefix=prefix)).network
    expected = np.array(json.loads(tiny.RECORDED.read_text())[family])
    assert np.array(list(network.states(tiny.IDS))) == pytest.approx(expected, abs=1e-4)
    alike = list(network.states([tiny.IDS[0], tiny.IDS[2]]))[-1]  # one run of equal lengths
    assert alike == pytest.approx(expected[-1, np.r_[:5, 8:13]], abs=1e-4)


def test_gelu_is_that_of_the_error_function():
    x = np.r_[np.linspace(-12, 12, 5001), -1e30, -300, 300, 1e30].astype(np.float32)
    expected = x * ndtr(x.astype(float))
    apply_gelu(x, EXACT_GELU)
    assert x == pytest.approx(expected, abs=5e-6)


def test_a_word_is_the_mean_of_its_pieces_and_starts_from_the_table(tmp_path):
    encoder = Encoder(write_model(tmp_path))
    marked = [Marked("The cheque bit.", 4, 10), Marked("cheque", 0, 6)]
    found = encoder.words(marked)
    expected = states(encoder, "[CLS] the che ##que bit . [SEP]")[:, 2:4].mean(axis=1)
    assert found[0, 1:] == pytest.approx(expected, abs=1e-5)
    assert (found[0, 0] == found[1, 0]).all()
    assert found[0, 1] != pytest.approx(found[1, 1], abs=0.01)
    assert encoder.pieces(marked) == [["che", "##que"]] * 2
    with pytest.raises(InputError, match="reads nothing"):
        encoder.words([Marked("the dog", 3, 4)])


def test_a_long_text_is_read_whole_and_a_word_in_the_window_around_it(tmp_path):
    encoder = Encoder(write_model(tmp_path))
    halves = encoder.texts(["dog " * 20, "man " * 20])
    assert encoder.texts(["dog " * 20 + "man " * 20])[0] == pytest.approx(halves.mean(0), abs=1e-5)
    far, near = (Marked("dog " * n + "bank" + " man" * n, 4 * n, 4 * n + 4) for n in (99, 11))
    found = encoder.words([far, near._replace(text=near.text[4:], start=40, end=44)])
    assert found[0] == pytest.approx(found[1], abs=1e-5)


@pytest.mark.parametrize(
    ("pooling", "pool"),
    [
        ({"pooling_mode_cls_token": True}, lambda x: x[0]),
        ({"pooling_mode_max_tokens": True}, lambda x: x.max(axis=0)),
        ({"pooling_mode": "lasttoken"}, lambda x: x[-1]),
        ({"pooling_mode": ["cls", "mean"]}, lambda x: np.r_[x[0], x.mean(axis=0)]),
    ],
)
def test_a_model_is_pooled_and_normalised_as_it_asks(tmp_path, pooling, pool):
    encoder = Encoder(sentence_model(tmp_path, pooling, "Normalize"))
    expected = pool(states(encoder, "[CLS] the dog bit [SEP]")[1])
    found = encoder.texts(["The dog bit", " "], layer=1)
    assert found[0] == pytest.approx(expected / np.linalg.norm(expected), abs=1e-5)
    assert not found[1].any()


def test_prompts_length_and_a_dense_module_are_honoured(tmp_path):
    files = {
        "config_sentence_transformers": {"prompts": {"query": "river ", "passage": "loan "}},
        "sentence_bert_config": {"max_seq_length": 4},
        "Dense/config": {"activation_function": "torch.nn.modules.activation.Tanh"},
    }
    pooling = {"pooling_mode": "mean", "include_prompt": False}
    folder, weight = sentence_model(tmp_path, pooling, "Dense", **files), np.eye(3, 8, 1, "f")
    save_file({"linear.weight": weight}, tmp_path / "Dense/model.safetensors")
    encoder = Encoder(folder)
    for is_query, prompt in ((True, "river"), (False, "loan")):
        parts = [states(encoder, f"[CLS] {prompt} {w} [SEP]")[-1, 2:] for w in ("dog", "bit")]
        expected = np.tanh(weight @ np.mean(parts, axis=(0, 1)))
        assert encoder.texts(["dog bit"], None, is_query)[0] == pytest.approx(expected, abs=1e-5)


def test_shards_old_names_and_a_vocab_file_give_the_same(tmp_path):
    expected = Encoder(write_model(tmp_path)).texts(["The cheque"])
    weights = load_file(tmp_path / "model.safetensors")
    weights = {name.replace("Norm.weight", "Norm.gamma"): w for name, w in weights.items()}
    shards = {name: f"{n % 2}.safetensors" for n, name in enumerate(weights)}
    for file in set(shards.values()):
        save_file({n: w for n, w in weights.items() if shards[n] == file}, tmp_path / file)
    (tmp_path / "model.safetensors.index.json").write_text(json.dumps({"weight_map": shards}))
    (tmp_path / "vocab.txt").write_text("\n".join(TOKENS))
    (tmp_path / "model.safetensors").unlink()
    (tmp_path / "tokenizer.json").unlink()
    assert (Encoder(str(tmp_path)).texts(["The cheque"]) == expected).all()


@pytest.mark.parametrize(
    ("config", "message"),
    [
        ({"model_type": "mpnet"}, r"install .*\[models\]"),
        ({"position_embedding_type": "relative_key"}, r"install .*\[models\]"),
        ({"auto_map": {"AutoModel": "own.Model"}}, "code of its own"),
        ({"num_hidden_layers": 3}, "lack something"),
        ({"num_attention_heads": 3}, "do not fit"),
        ({"files": {"modules.json": [{"type": "Pooling", "path": "../x"}]}}, "lies outside"),
        ({"files": {"modules.json": [{"type": "own.Module", "path": ""}]}}, "cannot be run"),
        ({"files": {"tokenizer.json": {}}}, "damaged"),
    ],
)
def test_a_model_that_cannot_be_run_says_why(tmp_path, monkeypatch, config, message):
    monkeypatch.setitem(sys.modules, "transformers", None)
    with pytest.raises(InputError, match=message):
        Encoder(write_model(tmp_path, **config))


def test_weights_that_are_too_large_cut_off_or_pickled_are_refused(tmp_path, monkeypatch):
    folder, weights = write_model(tmp_path), tmp_path / "model.safetensors"
    with monkeypatch.context() as patch:
        patch.setattr("wvexplorer.model.limits.free_memory", lambda: 5_000)
        with pytest.raises(InputError, match="smaller model"):
            Encoder(folder)
    weights.write_bytes(weights.read_bytes()[:-50])
    with pytest.raises(InputError, match="cut off"):
        Encoder(folder)
    weights.rename(tmp_path / "pytorch_model.bin")
    with pytest.raises(InputError, match="pickles"):
        Encoder(folder)
