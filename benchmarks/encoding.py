"""Our transformers beside `transformers` and sentence-transformers. It downloads the models.

python benchmarks/encoding.py CORPUS [--only agreement speed search] [--rows 100000]
"""

import argparse
import os
import re
import statistics
import tempfile
import time
from pathlib import Path

import numpy as np
import psutil
from harness import Meter, text_of

import wvexplorer as wv
from wvexplorer.formats.hub.encoder import Encoder
from wvexplorer.model.linalg.measures import unit_length

MINILM = "sentence-transformers/all-MiniLM-L6-v2"
FAMILIES = (
    *(MINILM, "distilbert/distilbert-base-uncased"),
    *("FacebookAI/roberta-base", "distilbert/distilgpt2"),
)
SENTENCE_MODELS = (
    *(MINILM, "intfloat/e5-small-v2", "sentence-transformers/all-mpnet-base-v2"),
    "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2",
)


def least_cosine(ours, theirs) -> float:
    return float(np.vecdot(unit_length(np.float64(ours)), unit_length(np.float64(theirs))).min())


def agreement(sentences: list[str], _: argparse.Namespace) -> None:
    import torch
    from sentence_transformers import SentenceTransformer
    from transformers import AutoModel, AutoTokenizer

    some = [*sentences[:8], "Où est le café? 東京 🙂"]
    for name in FAMILIES:
        ids = AutoTokenizer.from_pretrained(name)(some).input_ids
        model = AutoModel.from_pretrained(name)
        with torch.inference_mode():
            each = [model(torch.tensor([x]), output_hidden_states=True).hidden_states for x in ids]
        theirs = [torch.cat(layer, dim=1)[0].numpy() for layer in zip(*each, strict=True)]
        ours = Encoder(f"hf:{name}").network.states(ids)
        worst = min(least_cosine(*pair) for pair in zip(ours, theirs, strict=True))
        print(f"{name}: least cosine of any token at any layer {worst:.8f}")
    for name in SENTENCE_MODELS:
        theirs = SentenceTransformer(name, device="cpu").encode_document(some)
        ours = Encoder(f"hf:{name}").texts(some)
        print(f"{name}: sentence vectors differ by at most {np.abs(ours - theirs).max():.1e}")


def speed(sentences: list[str], options: argparse.Namespace) -> None:
    from sentence_transformers import SentenceTransformer

    some = sentences[: options.sentences]
    ours, theirs = Encoder(f"hf:{MINILM}"), SentenceTransformer(MINILM, device="cpu")
    times = {"ours": [], "theirs": []}
    for _ in range(3):
        for name, encode in (("ours", ours.texts), ("theirs", theirs.encode)):
            start = time.perf_counter(), time.process_time()
            encode(some)
            times[name].append((time.perf_counter() - start[0], time.process_time() - start[1]))
    a, b = (len(some) / np.min(each, axis=0) for each in times.values())
    for clock, x, y in zip(("second", "second of processor time"), a, b, strict=True):
        print(f"Sentences a {clock}: {x:.0f}, sentence-transformers {y:.0f}, ratio {x / y:.2f}")


def search(sentences: list[str], options: argparse.Namespace) -> None:
    """Each text is new, so the cache does not help. They are short, to keep the run short."""
    words = " ".join(sentences).split()
    wv.encode(["The model is loaded first."], f"hf:{MINILM}")
    for rows in (options.rows // 10, options.rows):
        drawn = np.random.default_rng(rows).integers(len(words), size=(rows, 4))
        texts = [" ".join(words[at] for at in each) for each in drawn]
        (worker,) = psutil.Process().children()
        before = sum(worker.cpu_times()[:2]) + time.process_time()
        with Meter() as meter:
            table = wv.encode(texts, f"hf:{MINILM}")
        spent, answers = sum(worker.cpu_times()[:2]) + time.process_time() - before, []
        for query in sentences[:30]:
            start = time.perf_counter()
            table.search(f"{rows} {query[:60]}")
            answers.append(1000 * (time.perf_counter() - start))
        print(
            f"{rows:,} rows: {meter.seconds:.1f} s ({spent:.1f} of processor time), "
            f"a worker of {worker.memory_info().rss / 1e6:.0f} MB, "
            f"{(meter.peak_bytes - meter.start_bytes) / 1e6:.0f} MB for "
            f"{table.vectors.nbytes / 1e6:.0f} MB of vectors; a query takes "
            f"{statistics.median(answers):.0f} ms, at most {max(answers):.0f}"
        )


def main() -> None:
    parts = {each.__name__: each for each in (search, agreement, speed)}
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("corpus", type=Path)
    parser.add_argument("--only", nargs="+", choices=parts, default=list(parts))
    parser.add_argument("--rows", type=int, default=100_000)
    parser.add_argument("--sentences", type=int, default=1_000)
    options = parser.parse_args()
    found = re.split(r"(?<=[.!?]) ", " ".join(text_of([options.corpus])[:3_000_000].split()))
    sentences = [each for each in found if 20 < len(each) < 400]
    np.random.default_rng(0).shuffle(sentences)
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as home:
        os.environ["WVEXPLORER_HOME"] = home
        for name in options.only:
            parts[name](sentences, options)


if __name__ == "__main__":
    main()
