"""Files from Hugging Face, through its client and into the cache that other tools share."""

import re
import threading
import time
from collections.abc import Iterable, Sequence
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import Any

from wvexplorer.model.errors import InputError
from wvexplorer.model.progress import Progress, silent

PREFIX = "hf:"
_NAME = re.compile(r"[A-Za-z0-9_][A-Za-z0-9_.-]{0,95}")
_CONNECT_SECONDS = 15
_ABANDONED_SECONDS = 600


def names_a_file(location: str) -> bool:
    """Whether this is `hf:ORG/REPOSITORY/FILE`, rather than a model or a local path."""
    return location.startswith(PREFIX) and location.strip().strip("/").count("/") >= 2


def split_location(location: str) -> tuple[str, str]:
    """The repository, and the file in it or an empty string."""
    parts = location.strip()[len(PREFIX) :].strip("/ ").split("/")
    if (
        not location.startswith(PREFIX)
        or not all(_NAME.fullmatch(part) for part in parts[:2])
        or not all(is_plain_name(part) for part in parts[2:])
    ):
        raise InputError(f"'{location}' is not of the form hf:ORG/MODEL or hf:ORG/MODEL/FILE.")
    return "/".join(parts[:2]), "/".join(parts[2:])


def is_plain_name(name: str) -> bool:
    """Whether a name from outside stays inside the folder that it is joined to."""
    return bool(re.fullmatch(r"[^/\\:\0]{1,200}", name)) and name not in (".", "..")


def download_file(location: str, progress: Progress = silent) -> Path:
    """The local copy of `hf:ORG/REPOSITORY/FILE`, downloaded unless it is in the cache."""
    repository, name = split_location(location)
    path = fetch_first(repository, [name], progress)
    if path is None:
        raise InputError(f"{repository} on Hugging Face has no file {name}.")
    return path


def cached(repository: str, names: Sequence[str]) -> Path | None:
    """The first of `names` that has been downloaded."""
    import huggingface_hub as hub

    with suppress(ValueError, OSError):
        for name in names:
            if isinstance(path := hub.try_to_load_from_cache(repository, name), str):
                return Path(path)
    return None


def fetch_first(repository: str, names: Sequence[str], progress: Progress) -> Path | None:
    """One of `names`: any that is cached, without the network, else the first that exists."""
    import huggingface_hub as hub

    if path := cached(repository, names):
        return path
    for name in names:
        progress(f"Downloading {repository}", 0)
        cancels: list[Exception] = []
        try:
            # Asked first because, unlike the download, it does not retry for long when offline.
            facts, token = _ask_about(repository, name)
            _remove_partial_files(repository, "*", _ABANDONED_SECONDS)
            size, stage = facts.size or 1, f"Downloading {repository}"
            if size >= 1e6:
                stage = f"Downloading {name} ({size / 1e6:,.0f} MB)"
            bar = _progress_bar(progress, stage, size, cancels)
            file = hub.hf_hub_download(repository, name, token=token, tqdm_class=bar)
        except InputError:
            raise
        except Exception as error:
            if _is_absent(error, repository):
                continue
            raise cancels[0] if cancels else InputError(_explain(error, repository)) from error
        _remove_partial_files(repository, facts.etag or "", 0)
        return Path(file)
    return None


def fetch_optional(repository: str, name: str, progress: Progress) -> Path | None:
    """That a model lacks the file is noted as the client notes it, so it opens offline."""
    import huggingface_hub as hub

    if hub.try_to_load_from_cache(repository, name) is hub._CACHED_NO_EXIST:
        return None
    path = fetch_first(repository, [name], progress)
    if path is None and (config := cached(repository, ["config.json"])):
        mark = config.parents[2] / ".no_exist" / config.parent.name / name
        with suppress(OSError):
            mark.parent.mkdir(parents=True, exist_ok=True)
            mark.touch()
    return path


def bytes_to_fetch(repository: str, names: Iterable[str]) -> int:
    """Of those of these files that exist and are not in the cache."""
    import huggingface_hub as hub

    total = 0
    for name in names:
        if hub.try_to_load_from_cache(repository, name) is None:
            try:
                total += _ask_about(repository, name)[0].size or 1
            except InputError:
                raise
            except Exception as error:
                if not _is_absent(error, repository):
                    raise InputError(_explain(error, repository)) from error
    return total


def _is_absent(error: Exception, repository: str) -> bool:
    """Whether only the file is missing. A mirror's 404 may not say what it did not find."""
    from huggingface_hub import errors

    if type(error) is errors.HfHubHTTPError and error.response.status_code == 404:
        return cached(repository, ["config.json"]) is not None
    return isinstance(error, errors.RemoteEntryNotFoundError)


def _ask_about(repository: str, name: str) -> tuple[Any, bool | None]:
    """The file's facts, and the `token` to download it with: False if the user's is stale."""
    import huggingface_hub as hub

    ask = partial(
        hub.get_hf_file_metadata, hub.hf_hub_url(repository, name), timeout=_CONNECT_SECONDS
    )
    try:
        return ask(), None
    except hub.errors.HfHubHTTPError as error:
        if error.response.status_code != 401 or not hub.get_token():
            raise
    try:
        return ask(token=False), False  # a stale token is refused even for a public model
    except hub.errors.HfHubHTTPError as error:
        if error.response.status_code != 401:
            raise
        raise InputError(
            f"Hugging Face refused your token for {repository}: if the name is right, sign in "
            "again with 'hf auth login' or renew HF_TOKEN."
        ) from error


def _progress_bar(progress: Progress, stage: str, size: int, cancels: list[Exception]) -> Any:
    """What `progress` raises is noted in `cancels`, to tell it from the client's own errors."""
    from tqdm import tqdm

    class Bar(tqdm):  # type: ignore[type-arg]
        monitor_interval = 0
        furthest = 0.0
        """A Xet transfer makes two bars: of the bytes received, and of those written."""

        def __init__(self, **_: object) -> None:
            super().__init__(disable=True)

        def update(self, n: float | None = 1) -> None:
            self.n += n or 0
            Bar.furthest = max(Bar.furthest, self.n)
            try:
                progress(stage, min(1.0, Bar.furthest / size))
            except Exception as cancel:
                cancels.append(cancel)
                raise

    # The default lock is a system semaphore, which a killed process would leak.
    Bar.set_lock(threading.RLock())
    return Bar


def _remove_partial_files(repository: str, etag: str, older_than: float) -> None:
    """The window cancels by killing the process, and the client never deletes what that leaves."""
    from huggingface_hub import constants

    folder = Path(constants.HF_HUB_CACHE, "models--" + repository.replace("/", "--"))
    with suppress(OSError):
        for part in folder.glob(f"blobs/{etag}.????????.incomplete"):
            if time.time() - part.stat().st_mtime >= older_than:
                part.unlink()


def _explain(error: Exception, repository: str) -> str:
    from huggingface_hub import constants, errors

    if isinstance(error, errors.LocalEntryNotFoundError) and isinstance(error.__cause__, Exception):
        error = error.__cause__
    match error:
        case errors.OfflineModeIsEnabled():
            return f"{repository} is not downloaded yet, and HF_HUB_OFFLINE keeps the app offline."
        case errors.GatedRepoError():
            return (
                f"{repository} is gated: accept its terms on its Hugging Face page, "
                "then sign in with 'hf auth login' or set HF_TOKEN."
            )
        case errors.RepositoryNotFoundError() | errors.HFValidationError():
            return (
                f"{repository} was not found on Hugging Face: check the spelling, "
                "or set HF_TOKEN if it is private."
            )
        case errors.HfHubHTTPError():
            status = error.response.status_code
            advice = "try again later" if status == 429 or status >= 500 else "check its name"
            return f"Hugging Face did not hand out {repository} (HTTP {status}): {advice}."
        case OSError(strerror=str(reason)) if not isinstance(error, ConnectionError | TimeoutError):
            return (
                f"Cannot save {repository} in {constants.HF_HUB_CACHE} ({reason}): "
                "make room, or set HF_HOME to another folder."
            )
    return (
        f"Cannot download {repository}: you seem to be offline or the connection broke "
        f"({type(error).__name__}), so check it and try again."
    )
