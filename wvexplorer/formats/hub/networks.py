"""A model's weights as a network: our own forward pass, or else that of `transformers`."""

from collections.abc import Iterator, Sequence
from importlib import import_module
from importlib.util import find_spec
from typing import NamedTuple

import numpy as np

from wvexplorer.formats.hub import download
from wvexplorer.formats.hub.model_files import ModelFiles
from wvexplorer.formats.hub.safetensors import embedding_name, read_index
from wvexplorer.formats.hub.token_table import WEIGHT_FILES
from wvexplorer.model.arrays import Floats
from wvexplorer.model.errors import InputError
from wvexplorer.model.limits import require_memory
from wvexplorer.model.progress import Progress, silent
from wvexplorer.model.transformer import EXACT_GELU, GPT_GELU, Block, Linear, Norm, Transformer


class _Names(NamedTuple):
    """What a family calls its parts, and two of its settings."""

    positions: str
    norm: str
    block: str
    parts: str
    """Those of a `Block`, in order. Queries, keys and values may be three, joined by +."""
    layers: str
    heads: str


_BERT = _Names(
    "embeddings.position_embeddings",
    "embeddings.LayerNorm",
    "encoder.layer",
    "attention.self.query+attention.self.key+attention.self.value attention.output.dense "
    "attention.output.LayerNorm intermediate.dense output.dense output.LayerNorm",
    "num_hidden_layers",
    "num_attention_heads",
)
_DISTILBERT = _Names(
    _BERT.positions,
    _BERT.norm,
    "transformer.layer",
    "attention.q_lin+attention.k_lin+attention.v_lin attention.out_lin sa_layer_norm "
    "ffn.lin1 ffn.lin2 output_layer_norm",
    "n_layers",
    "n_heads",
)
_GPT2 = _Names(
    "wpe", "ln_f", "h", "attn.c_attn attn.c_proj ln_1 mlp.c_fc mlp.c_proj ln_2", "n_layer", "n_head"
)
ROBERTAS = ("roberta", "xlm-roberta", "camembert")
_FAMILIES = dict.fromkeys(("bert", *ROBERTAS), _BERT) | {"distilbert": _DISTILBERT, "gpt2": _GPT2}
_GELUS = {"gelu": EXACT_GELU, "gelu_new": GPT_GELU, "gelu_pytorch_tanh": GPT_GELU}
_USUAL = {
    "position_embedding_type": "absolute",
    "is_decoder": False,
    "scale_attn_weights": True,
    "scale_attn_by_inverse_layer_idx": False,
    "auto_map": None,
}
"""Settings that would change the arithmetic."""


def _activation(files: ModelFiles) -> str:
    names = ("hidden_act", "activation", "activation_function")
    usual = "gelu_new" if files.config.get("model_type") == "gpt2" else "gelu"
    return next((str(files.config[name]) for name in names if name in files.config), usual)


def _is_ours(files: ModelFiles) -> bool:
    is_usual = all(files.config.get(name, value) == value for name, value in _USUAL.items())
    is_known = str(files.config.get("model_type")) in _FAMILIES
    return is_known and is_usual and _activation(files) in _GELUS


def require_runnable(files: ModelFiles) -> None:
    """From config.json alone, so that nothing large is downloaded in vain."""
    if files.config.get("auto_map"):
        raise InputError(f"{files.origin} needs code of its own, which is never run here.")
    if files.config.keys() & {"quantization_config", "transformers_weights"}:
        raise InputError(f"{files.origin} has quantised or unusual weights: use its plain version.")
    if not (_is_ours(files) or (find_spec("transformers") and find_spec("torch"))):
        raise InputError(
            f"{files.origin} ({files.config.get('model_type')}) is not a plain BERT, DistilBERT, "
            'RoBERTa or GPT-2: run pip install ".[models]" in your copy of the wvexplorer '
            "repository."
        )


def download_size(location: str, progress: Progress = silent) -> int:
    """The bytes that running this model would fetch. It refuses one that cannot be run."""
    if not location.startswith(download.PREFIX):
        return 0
    repository = download.split_location(location)[0]
    if download.cached(repository, WEIGHT_FILES[:1]):
        return 0
    files = ModelFiles(location, progress)
    require_runnable(files)
    size = download.bytes_to_fetch(repository, WEIGHT_FILES[:1])
    if not size and (index := files.first_of(WEIGHT_FILES[1:])):
        shards = filter(download.is_plain_name, set(read_index(index).values()))
        size = download.bytes_to_fetch(repository, shards)
    require_memory(size, f"Running {repository}", "choose a smaller model")
    return size and size + download.bytes_to_fetch(repository, ["tokenizer.json"])


def read_network(files: ModelFiles) -> "Transformer | Borrowed":
    return _read_transformer(files) if _is_ours(files) else Borrowed(files)


def _read_transformer(files: ModelFiles) -> Transformer:
    config, tensors = files.config, files.tensors()
    names, table = _FAMILIES[config["model_type"]], embedding_name(tensors, files.origin)
    # With a head for some task, the rest has a prefix such as "bert.".
    prefix = table.removesuffix("embeddings.word_embeddings.weight").removesuffix("wte.weight")
    usual = config.get("layer_norm_epsilon", 1e-5) if names is _GPT2 else 1e-12
    epsilon = float(config.get("layer_norm_eps") or usual)

    def read(name: str, axes: int) -> Floats:
        name = prefix + name
        if name not in tensors and "LayerNorm" in name:  # as the first BERTs were saved
            name = name.replace(".weight", ".gamma").replace(".bias", ".beta")
        return tensors[name].read(name, axes)

    def norm(name: str) -> Norm:
        return Norm(read(f"{name}.weight", 1), read(f"{name}.bias", 1), epsilon)

    def block(number: int) -> Block:
        start = f"{names.block}.{number}."

        def linear(joined: str) -> Linear:
            parts = [start + part for part in joined.split("+")]
            weight = np.concatenate([read(f"{part}.weight", 2) for part in parts])
            bias = np.concatenate([read(f"{part}.bias", 1) for part in parts])
            return Linear(weight if names is _GPT2 else weight.T, bias)

        project, mix, first, widen, narrow, second = names.parts.split()
        attention = linear(project), linear(mix), norm(start + first)
        return Block(*attention, linear(widen), linear(narrow), norm(start + second))

    positions = read(f"{names.positions}.weight", 2)
    if config["model_type"] in ROBERTAS:  # they count on from the padding token's number
        positions = positions[config.get("pad_token_id", 1) + 1 :]
    if names is _BERT:
        positions = positions + read("embeddings.token_type_embeddings.weight", 2)[0]
    return Transformer(
        tensors[table].read(table, 2),
        positions,
        norm(names.norm),
        [block(number) for number in range(config[names.layers])],
        config[names.heads],
        _GELUS[_activation(files)],
        is_decoder=names is _GPT2,
    )


class Borrowed:
    """Any other architecture. It is handed tensors and settings, never the repository itself."""

    def __init__(self, files: ModelFiles) -> None:
        self._torch, library = import_module("torch"), import_module("transformers")
        library.logging.set_verbosity_error()
        library.logging.disable_progress_bar()
        config = library.AutoConfig.for_model(
            **{name: value for name, value in files.config.items() if "implementation" not in name}
        )
        weights: dict[str, object] = {}
        for path in {file.path for file in files.tensors().values()}:
            weights |= import_module("safetensors.torch").load_file(path)
        model, report = library.MODEL_MAPPING[type(config)].from_pretrained(
            None, config=config, state_dict=weights, dtype="float32", output_loading_info=True
        )
        lacking = (n for n in report["missing_keys"] if not n.startswith(("pooler.", "decoder.")))
        if name := next(lacking, None):  # it would be left random
            raise KeyError(name)
        self._model = (model.get_encoder() if config.is_encoder_decoder else model).eval()
        self.table: Floats = self._model.get_input_embeddings().weight.detach().numpy()
        self.layers: int = config.num_hidden_layers
        self.is_decoder = "CausalLM" in str(config.architectures)
        self._padding = getattr(config, "pad_token_id", None) or 0

    def states(self, texts: Sequence[Sequence[int]]) -> Iterator[Floats]:
        lengths = np.array([len(text) for text in texts])
        is_token = np.arange(lengths.max()) < lengths[:, None]
        ids = np.full(is_token.shape, self._padding, np.int64)
        ids[is_token] = np.concatenate(texts)
        with self._torch.inference_mode():
            found = self._model(
                input_ids=self._torch.from_numpy(ids),
                attention_mask=self._torch.from_numpy(is_token.astype(np.int64)),
                output_hidden_states=True,
            )
        return (state.numpy()[is_token] for state in found.hidden_states)
