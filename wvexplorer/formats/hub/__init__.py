"""Language models' token tables, and vector files, from Hugging Face or a local model folder."""

from wvexplorer.formats.hub.download import download_file, is_hub_location, names_a_file
from wvexplorer.formats.hub.table import is_downloaded, is_model_folder, read_token_table

__all__ = [
    "download_file",
    "is_downloaded",
    "is_hub_location",
    "is_model_folder",
    "names_a_file",
    "read_token_table",
]
