"""The vectors and the models that the window offers to download."""

from dataclasses import dataclass

TOKEN_TABLE = "Token table"
"""What the format of a language model's vectors is called, also in saved workspaces."""


@dataclass(frozen=True)
class Download:
    title: str
    location: str
    size: str
    """Of the download, as shown to the user."""
    licence: str
    description: str
    usual_member: str | None = None
    """Of an archive, where the user is not asked."""


DOWNLOADS = (
    Download(
        "MiniLM",
        "hf:sentence-transformers/all-MiniLM-L6-v2",
        "91 MB",
        "Apache 2.0",
        "The lower-case words of a small sentence model: the quickest way to real vectors.",
    ),
    Download(
        "GPT-2",
        "hf:openai-community/gpt2",
        "550 MB",
        "MIT",
        "The words that the GPT-2 language model reads, in upper and lower case.",
    ),
    Download(
        "GloVe 6B",
        "hf:stanfordnlp/glove/glove.6B.zip",
        "862 MB",
        "Public domain (PDDL 1.0)",
        "400,000 words from Wikipedia and news, in 50, 100, 200 or 300 dimensions.",
        "glove.6B.100d.txt",
    ),
)

_MINILM = {"hf:sentence-transformers/all-MiniLM-L6-v2": "MiniLM"}
WORD_MODELS = {
    "hf:distilbert/distilbert-base-uncased": "DistilBERT",
    "hf:google-bert/bert-base-uncased": "BERT",
    "hf:FacebookAI/roberta-base": "RoBERTa",
    "hf:openai-community/gpt2": "GPT-2",
} | _MINILM
"""Transformers that are offered for a word in context, the best default first."""
SENTENCE_MODELS = _MINILM | {
    "hf:sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2": "Multilingual MiniLM"
}
