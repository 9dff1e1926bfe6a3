"""Small model folders."""

import json

import numpy as np
from safetensors.numpy import save_file

BERT = ["[PAD]", "[unused0]", "!", "b", "c", "the", "paris", "##ing", "2010"]
LAYER = "bert.embeddings.word_embeddings.weight"


def rows(count):
    """Row i starts with i + 1, and every value is exact in bfloat16."""
    return np.array([[i + 1, -0.5, 2] for i in range(count)], np.float32)


def write_model(folder, tokens=BERT, special=("[PAD]",), dtype=np.float32, scores=None):
    folder.mkdir(exist_ok=True)
    vocab = {token: row for row, token in enumerate(tokens)}
    added = [{"id": vocab[token], "content": token, "special": True} for token in special]
    model = {"vocab": list(zip(tokens, scores, strict=True)) if scores else vocab}
    (folder / "tokenizer.json").write_text(json.dumps({"model": model, "added_tokens": added}))
    # As in real models, the table has spare rows and stands among other tensors.
    table = rows(len(tokens) + 2).astype(dtype)
    tensors = {"a.position_embeddings.weight": -table, LAYER: table, "lm_head.weight": -table}
    save_file(tensors, folder / "model.safetensors", {"format": "pt"})
    return folder


def shard(folder):
    (folder / "model.safetensors").rename(folder / "model-2.safetensors")
    save_file({"other": rows(2)}, folder / "model-1.safetensors")
    index = {"weight_map": {"other": "model-1.safetensors", LAYER: "model-2.safetensors"}}
    (folder / "model.safetensors.index.json").write_text(json.dumps(index))
    return folder
