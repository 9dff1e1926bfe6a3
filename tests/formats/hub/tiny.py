"""Tiny random transformers of each family, saved as the hub's are.

With `transformers` installed, `python -m tests.formats.hub.tiny` records what it makes of them.
"""

import json
import tempfile
from pathlib import Path

import numpy as np
from tokenizers import Tokenizer, models, normalizers, pre_tokenizers, processors

RECORDED = Path(__file__).with_name("tiny.json")
FAMILIES = ("bert", "distilbert", "roberta", "gpt2")
IDS = [[2, 9, 30, 14, 3], [2, 40, 3], [2, 11, 12, 50, 3]]
DIM, WIDE, LAYERS, LENGTH = 8, 16, 2, 24
LETTERS = "abcdefghijklmnopqrstuvwxyz"
WORDS = ("the", "bank", "river", "loan", "dog", "bit", "man", "mouse", "che", "##que", ".")
TOKENS = ["[UNK]", "[PAD]", "[CLS]", "[SEP]", *WORDS, *LETTERS, *(f"##{c}" for c in LETTERS)]
_BERT = (
    "attention.self.query attention.self.key attention.self.value attention.output.dense "
    "attention.output.LayerNorm intermediate.dense output.dense output.LayerNorm"
)
_DISTILBERT = (
    "attention.q_lin attention.k_lin attention.v_lin attention.out_lin sa_layer_norm "
    "ffn.lin1 ffn.lin2 output_layer_norm"
)


def _shapes(family):
    """Of the weights with a bias, and of the tables."""
    square, norm = (DIM, DIM), (DIM,)
    if family == "gpt2":
        names, start = "attn.c_attn attn.c_proj ln_1 mlp.c_fc mlp.c_proj ln_2", "h"
        shapes = [(DIM, 3 * DIM), square, norm, (DIM, WIDE), (WIDE, DIM), norm]
        layers, tables = {"ln_f": norm}, {"wte": len(TOKENS), "wpe": LENGTH}
    else:
        names, start = _BERT, "encoder.layer"
        shapes = [*[square] * 4, norm, (WIDE, DIM), (DIM, WIDE), norm]
        layers = {"embeddings.LayerNorm": norm}
        sizes = {"word": len(TOKENS), "position": LENGTH, "token_type": 2}
        if family == "distilbert":
            names, start = _DISTILBERT, "transformer.layer"
            del sizes["token_type"]
        tables = {f"embeddings.{name}_embeddings": size for name, size in sizes.items()}
    for number in range(LAYERS):
        layers |= {f"{start}.{number}.{n}": s for n, s in zip(names.split(), shapes, strict=True)}
    return layers, tables


def _config(family):
    config = {"model_type": family, "vocab_size": len(TOKENS), "pad_token_id": 1}
    if family == "gpt2":
        sizes = {"n_embd": DIM, "n_inner": WIDE, "n_layer": LAYERS, "n_head": 2}
        return config | sizes | {"n_positions": LENGTH, "layer_norm_epsilon": 1e-5}
    config["max_position_embeddings"] = LENGTH
    if family == "distilbert":
        return config | {"dim": DIM, "hidden_dim": WIDE, "n_layers": LAYERS, "n_heads": 2}
    sizes = {"hidden_size": DIM, "intermediate_size": WIDE, "num_hidden_layers": LAYERS}
    return config | sizes | {"num_attention_heads": 2, "layer_norm_eps": 1e-5}


def write_model(folder, family="bert", seed=0, prefix="", files=(), **config):
    """`files` are further JSON files, by name. Gives the folder's name."""
    # Unlike the newer generators, this one gives the same numbers in every version of numpy.
    normal = np.random.RandomState(seed).standard_normal
    (layers, tables), weights = _shapes(family), {}
    for name, rows in tables.items():
        weights[f"{name}.weight"] = normal((rows, DIM))
    for name, shape in layers.items():
        weights[f"{name}.weight"] = normal(shape) / 2 + (len(shape) == 1)
        weights[f"{name}.bias"] = normal(shape[-1 if family == "gpt2" else 0]) / 4
    folder.mkdir(parents=True, exist_ok=True)
    header, data = {"__metadata__": {"format": "pt"}}, b""
    for name, each in weights.items():
        span = [len(data), len(data) + 4 * each.size]
        header[prefix + name] = {"dtype": "F32", "shape": each.shape, "data_offsets": span}
        data += each.astype("<f4").tobytes()
    text = json.dumps(header).encode()
    (folder / "model.safetensors").write_bytes(len(text).to_bytes(8, "little") + text + data)
    tokenizer = Tokenizer(models.WordPiece({token: n for n, token in enumerate(TOKENS)}))
    tokenizer.normalizer = normalizers.BertNormalizer()
    tokenizer.pre_tokenizer = pre_tokenizers.BertPreTokenizer()
    if family != "gpt2":
        tokenizer.post_processor = processors.BertProcessing(("[SEP]", 3), ("[CLS]", 2))
    tokenizer.enable_truncation(6)  # as MiniLM's file does, and it must not be followed
    tokenizer.enable_padding(length=6)
    tokenizer.save(str(folder / "tokenizer.json"))
    for name, content in {"config.json": _config(family) | config, **dict(files)}.items():
        (folder / name).parent.mkdir(exist_ok=True)
        (folder / name).write_text(json.dumps(content))
    return str(folder)


def _record(family):
    """Layers x tokens x dimensions."""
    import torch
    from transformers import AutoModel

    with tempfile.TemporaryDirectory() as folder, torch.inference_mode():
        model = AutoModel.from_pretrained(write_model(Path(folder), family))
        found = [model(torch.tensor([x]), output_hidden_states=True).hidden_states for x in IDS]
    layers = [torch.cat(each, dim=1)[0].double().numpy() for each in zip(*found, strict=True)]
    return np.round(layers, 5).tolist()


if __name__ == "__main__":
    RECORDED.write_text(json.dumps({family: _record(family) for family in FAMILIES}) + "\n")
