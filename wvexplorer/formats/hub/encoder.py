"""From texts, or words in them, to a transformer's vectors."""

from collections.abc import Callable, Iterator, Sequence
from itertools import islice
from typing import Any, NamedTuple

import numpy as np

from wvexplorer.formats.hub.model_files import Json, ModelFiles
from wvexplorer.formats.hub.networks import ROBERTAS, Borrowed, read_network, require_runnable
from wvexplorer.model.arrays import Floats
from wvexplorer.model.errors import InputError
from wvexplorer.model.items import Marked
from wvexplorer.model.linalg.measures import unit_length
from wvexplorer.model.progress import Progress, silent
from wvexplorer.model.threads import core_count, single_threaded_blas, threaded_map
from wvexplorer.model.transformer import Linear, checked_layer

_TOKENS_AT_ONCE, _FEWEST_AT_ONCE = 2048, 64
_USUAL_LENGTH = 512
_POOLINGS: dict[str, Callable[[Floats], Any]] = {
    "cls": lambda x: x[0],
    "max": lambda x: x.max(axis=0),
    "mean": lambda x: x.mean(axis=0),
    "mean_sqrt_len_tokens": lambda x: x.sum(axis=0) / len(x) ** 0.5,
    "weightedmean": lambda x: np.average(x, axis=0, weights=np.arange(1, len(x) + 1)),
    "lasttoken": lambda x: x[-1],
}
_OLDER_NAMES = {
    "cls": "cls_token",
    "max": "max_tokens",
    "mean": "mean_tokens",
    "weightedmean": "weightedmean_tokens",
}


class _Window(NamedTuple):
    """As much of a text as the model takes at once."""

    owner: int
    ids: list[int]
    wanted: slice
    """The tokens whose vectors count."""


class Encoder:
    """A sentence model's own pooling, further modules, prompts and length are honoured."""

    def __init__(self, location: str, progress: Progress = silent) -> None:
        files = ModelFiles(location, progress)
        try:
            require_runnable(files)
            self._read_modules(files)
            self._tokenizer = files.tokenizer()
            progress(f"Loading {files.origin}", 0)
            self.network = read_network(files)
            self._length = self._longest_text(files)
            if self._tokenizer.get_vocab_size(False) > len(self.network.table):
                raise ValueError("the tokenizer has more tokens than the table")
            self._dim = len(self._pooled(np.zeros((1, self.network.table.shape[1]), np.float32)))
            self.texts(["."])  # shapes that do not fit show here
        except InputError:
            raise
        except (LookupError, ValueError, TypeError, AttributeError, ZeroDivisionError) as error:
            raise InputError(
                f"{files.origin} cannot be run: its files lack something or do not fit together "
                f"({str(error)[:200]})."
            ) from error
        self.revision = files.revision
        self.has_outliers = self.network.is_decoder or files.config["model_type"] in ROBERTAS

    def _read_modules(self, files: ModelFiles) -> None:
        """Those of sentence-transformers. A model without any gets the mean of its tokens."""
        self._poolings, self._pools_prompt = [_POOLINGS["mean"]], True
        self._after: list[Callable[[Floats], Floats]] = []
        modules = files.settings("modules.json", list)
        for module in modules:
            kind, folder = module["type"].rpartition(".")[2], module["path"]
            if kind == "Pooling":
                settings = files.settings(f"{folder}/config.json")
                self._poolings = [_POOLINGS[name] for name in _pooling_names(settings)]
                self._pools_prompt = settings.get("include_prompt", True)
            elif kind == "Dense":
                self._after += _read_dense(files, folder)
            elif kind == "Normalize":
                self._after.append(unit_length)
            elif kind != "Transformer" or folder:
                raise InputError(f"{files.origin} has a module that cannot be run here: {kind}.")
        self._own = files.settings("sentence_bert_config.json") if modules else {}
        settings = files.settings("config_sentence_transformers.json") if modules else {}
        prompts = settings.get("prompts") or {}
        usual = prompts.get(settings.get("default_prompt_name"), "")
        of_documents = (prompts.get(name) for name in ("document", "passage", "corpus"))
        self._document_prompt: str = next(filter(None, of_documents), usual)
        self._query_prompt: str = prompts.get("query") or usual

    def _longest_text(self, files: ModelFiles) -> int:
        own = self._own.get("max_seq_length")
        own = own or files.settings("tokenizer_config.json").get("model_max_length")
        if isinstance(self.network, Borrowed):
            most = files.config.get("max_position_embeddings", _USUAL_LENGTH)
        else:
            most = len(self.network.positions)
        return int(min(own or most, most))

    def texts(
        self,
        texts: Sequence[str],
        layer: int | None = None,
        are_queries: bool = False,
        progress: Progress = silent,
    ) -> Floats:
        """Texts x dimensions, with zeros for a text without tokens.

        A long text is cut into equal windows, and gets the mean of their pooled vectors.
        """
        depth = checked_layer(layer, self.network.layers)
        prompt = self._query_prompt if are_queries else self._document_prompt
        whole = [prompt + text.strip() for text in texts]
        if self._own.get("do_lower_case"):
            whole = [text.lower() for text in whole]
        windows = []
        for owner, encoding in enumerate(self._tokenizer.encode_batch(whole)):
            if own := _tokens_in(encoding, len(prompt), len(whole[owner])):
                windows += self._windows(owner, encoding.ids, own, bool(prompt))

        def pool(batch: list[_Window]) -> list[Floats]:
            (state,) = islice(self.network.states([each.ids for each in batch]), depth, depth + 1)
            return [self._pooled(state[rows]) for rows in _wanted_rows(batch)]

        pooled = np.zeros((len(texts), self._dim), np.float32)
        counts = np.bincount([window.owner for window in windows], minlength=len(texts))
        for window, vector in self._run(pool, windows, progress):
            pooled[window.owner] += vector / counts[window.owner]
        for module in self._after:
            pooled = module(pooled)
        pooled[counts == 0] = 0
        return pooled.astype(np.float32, copy=False)

    def words(self, marked: Sequence[Marked], progress: Progress = silent) -> Floats:
        """Words x stages x dimensions: the mean of the word's pieces in the input table, at
        layer 0, and so on. Of a long text, the model reads the window around the word."""
        windows = []
        for owner, (encoding, word) in enumerate(self._find(marked)):
            own, ids = _tokens_in(encoding, 0, len(marked[owner].text)), encoding.ids
            room = self._length - (len(ids) - len(own))
            if len(word) > room:
                raise InputError(f"The marked text is over the model's limit of {room} pieces.")
            start = max(own.start, min(word.start - (room - len(word)) // 2, own.stop - room))
            kept = ids[: own.start] + ids[start : min(start + room, own.stop)] + ids[own.stop :]
            first = own.start + word.start - start
            windows.append(_Window(owner, kept, slice(first, first + len(word))))

        def follow(batch: list[_Window]) -> list[Floats]:
            stages = [[self.network.table[each.ids[each.wanted]].mean(axis=0) for each in batch]]
            for state in self.network.states([each.ids for each in batch]):
                stages.append([state[rows].mean(axis=0) for rows in _wanted_rows(batch)])
            return list(np.array(stages).swapaxes(0, 1))

        found = {window.owner: each for window, each in self._run(follow, windows, progress)}
        return np.array([found[owner] for owner in range(len(marked))], np.float32)

    def pieces(self, marked: Sequence[Marked]) -> list[list[str]]:
        """Each word's, as the tokenizer spells them."""
        return [encoding.tokens[word.start : word.stop] for encoding, word in self._find(marked)]

    def _find(self, marked: Sequence[Marked]) -> Iterator[tuple[Any, range]]:
        encodings = self._tokenizer.encode_batch([each.text for each in marked])
        for each, encoding in zip(marked, encodings, strict=True):
            word = _tokens_in(encoding, each.start, each.end)
            if not word:
                raise InputError(f"The model reads nothing in '{each.word}'.")
            yield encoding, word

    def _windows(self, owner: int, ids: list[int], own: range, has_prompt: bool) -> list[_Window]:
        """Each repeats what stands before and after the text's `own` tokens."""
        before, after = ids[: own.start], ids[own.stop :]
        count = -(-len(own) // max(1, self._length - len(before) - len(after)))
        wanted = slice(len(before) if has_prompt and not self._pools_prompt else 0, None)
        parts = np.array_split(ids[own.start : own.stop], count)
        return [_Window(owner, before + part.tolist() + after, wanted) for part in parts]

    def _pooled(self, tokens: Floats) -> Floats:
        return np.concatenate([pooling(tokens) for pooling in self._poolings])

    def _run(
        self,
        work: Callable[[list[_Window]], list[Floats]],
        windows: list[_Window],
        progress: Progress,
    ) -> Iterator[tuple[_Window, Floats]]:
        """In batches of similar lengths, one to a core."""
        total, cores = sum(len(window.ids) for window in windows), core_count()
        rounds = total // (cores * _TOKENS_AT_ONCE) + 1
        most = max(_FEWEST_AT_ONCE, total / (cores * rounds))
        batches, size = list[list[_Window]](), most
        for window in sorted(windows, key=lambda window: -len(window.ids)):
            if size >= most:
                batches.append([])
                size = 0
            batches[-1].append(window)
            size += len(window.ids)
        threads = 1 if isinstance(self.network, Borrowed) else cores  # torch has its own
        with single_threaded_blas:
            for number, found in enumerate(threaded_map(work, batches, threads)):
                progress("Running the model", (number + 1) / len(batches))
                yield from zip(batches[number], found, strict=True)


def _tokens_in(encoding: Any, start: int, end: int) -> range:
    """Those that hold any of these characters, apart from added ones such as [CLS]."""
    spans = enumerate(zip(encoding.offsets, encoding.sequence_ids, strict=True))
    found = [n for n, ((first, last), own) in spans if own == 0 and first < end and last > start]
    return range(found[0], found[-1] + 1) if found and start < end else range(0)


def _wanted_rows(batch: list[_Window]) -> Iterator[slice]:
    start = 0
    for window in batch:
        first, last, _ = window.wanted.indices(len(window.ids))
        yield slice(start + first, start + last)
        start += len(window.ids)


def _pooling_names(settings: Json) -> list[str]:
    if names := settings.get("pooling_mode"):
        return [names] if isinstance(names, str) else list(names)
    return [n for n in _POOLINGS if settings.get(f"pooling_mode_{_OLDER_NAMES.get(n, n)}")]


def _read_dense(files: ModelFiles, folder: str) -> list[Callable[[Floats], Floats]]:
    activation = files.settings(f"{folder}/config.json")["activation_function"].rpartition(".")[2]
    path = files.optional(f"{folder}/model.safetensors")
    if path is None or activation not in ("Tanh", "Identity"):
        raise InputError(f"{files.origin} has a module that cannot be run here: {folder}.")
    tensors = files.tensors([path])
    read = tensors["linear.weight"].read
    weight = read("linear.weight", 2)
    bias = read("linear.bias", 1) if "linear.bias" in tensors else np.zeros(len(weight), np.float32)
    return [Linear(weight.T, bias), np.tanh if activation == "Tanh" else np.asarray]
