"""Files from Hugging Face, through its client and into the cache that other tools share."""

import logging
import re
import threading
import time
import warnings
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import Future, wait
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any, TypeVar

from wvexplorer.model.errors import InputError
from wvexplorer.model.progress import Progress, silent

Result = TypeVar("Result")

_PREFIX = "hf:"
_NAME = re.compile(r"[A-Za-z0-9_][A-Za-z0-9_.-]{0,95}")
_CHUNK_BYTES = 2**18
_CONNECT_SECONDS = 15
_ABANDONED_SECONDS = 600


def is_hub_location(location: str) -> bool:
    return location.strip().lower().startswith(_PREFIX)


def names_a_file(location: str) -> bool:
    """Whether this is `hf:ORG/REPOSITORY/FILE`, rather than a model or a local path."""
    return is_hub_location(location) and location.strip().strip("/").count("/") >= 2


def split_location(location: str) -> tuple[str, str]:
    """The repository, and the file in it or an empty string."""
    parts = location.strip()[len(_PREFIX) :].strip("/ ").split("/")
    if (
        not is_hub_location(location)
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
    if not name:
        raise InputError(f"'{location}' names no file: write hf:ORG/REPOSITORY/FILE.")
    path = fetch_first(repository, [name], progress)
    if path is None:
        raise InputError(f"{repository} on Hugging Face has no file {name}.")
    return path


def cached_first(repository: str, names: Sequence[str]) -> Path | None:
    from huggingface_hub import try_to_load_from_cache

    with suppress(ValueError, OSError):
        for name in names:
            if isinstance(path := try_to_load_from_cache(repository, name), str):
                return Path(path)
    return None


def fetch_first(repository: str, names: Sequence[str], progress: Progress) -> Path | None:
    """One of `names`: any that is cached, without the network, else the first that exists."""
    if path := cached_first(repository, names):
        return path
    with _quiet_client():
        for name in names:
            if path := _Transfer(repository, name).run(progress):
                return path
    return None


class _CancelledError(Exception):
    pass


class _Transfer:
    """One download. It runs on a thread, so that a stalled connection cannot delay Cancel."""

    def __init__(self, repository: str, name: str) -> None:
        self.repository, self.name = repository, name
        self.size = self.received = 0
        self.cancelled = False

    def run(self, progress: Progress) -> Path | None:
        outcome = _in_background(self._download)
        try:
            while True:
                stage = f"Downloading {self.repository}"
                if self.size >= 1e6:
                    stage = f"Downloading {self.name} ({self.size / 1e6:,.0f} MB)"
                progress(stage, min(1.0, self.received / self.size) if self.size else 0.0)
                if wait([outcome], 0.1).done:
                    break
        except BaseException:
            self.cancelled = True
            # A moment for the client to delete its partial file.
            wait([outcome], 0.3)
            raise
        try:
            return outcome.result()
        except Exception as error:
            raise InputError(_explain(error, self.repository)) from error

    def _download(self) -> Path | None:
        import huggingface_hub as hub
        from huggingface_hub.errors import RemoteEntryNotFoundError

        try:
            # Asked first because, unlike the download, it does not retry for long when offline.
            url = hub.hf_hub_url(self.repository, self.name)
            facts = hub.get_hf_file_metadata(url, timeout=_CONNECT_SECONDS)
        except RemoteEntryNotFoundError:
            return None
        self.size = facts.size or 0
        self._remove_partial_files("*", _ABANDONED_SECONDS)
        self._count(0)
        path = hub.hf_hub_download(self.repository, self.name, tqdm_class=self._counter())
        self._remove_partial_files(facts.etag or "", 0)
        return Path(path)

    def _count(self, received: float) -> None:
        if self.cancelled:
            raise _CancelledError
        self.received += int(received)

    def _counter(self) -> Any:
        from tqdm import tqdm

        count = self._count

        class Counter(tqdm):  # type: ignore[type-arg]
            monitor_interval = 0

            def __init__(self, **_: object) -> None:
                super().__init__(disable=True)

            def update(self, n: float | None = 1) -> None:
                count(n or 0)

        # The default lock is a system semaphore, which a killed process would leak.
        Counter.set_lock(threading.RLock())
        return Counter

    def _remove_partial_files(self, etag: str, older_than: float) -> None:
        """The client neither resumes nor deletes what a killed process has left."""
        from huggingface_hub import constants

        folder = Path(constants.HF_HUB_CACHE, "models--" + self.repository.replace("/", "--"))
        with suppress(OSError):
            for partial in folder.glob(f"blobs/{etag}.????????.incomplete"):
                if time.time() - partial.stat().st_mtime >= older_than:
                    partial.unlink()


def _in_background(work: Callable[[], Result]) -> Future[Result]:
    """On a daemon thread: an executor's thread would keep the program from ending."""
    outcome: Future[Result] = Future()

    def run() -> None:
        try:
            outcome.set_result(work())
        except Exception as error:
            outcome.set_exception(error)

    threading.Thread(target=run, daemon=True).start()
    return outcome


@contextmanager
def _quiet_client() -> Iterator[None]:
    """No logging, and plain HTTP in small chunks: Xet transfers cannot be stopped half way."""
    from huggingface_hub import constants
    from huggingface_hub.utils import logging as client_logging

    before = constants.HF_HUB_DISABLE_XET, constants.DOWNLOAD_CHUNK_SIZE
    verbosity = client_logging.get_verbosity()
    constants.HF_HUB_DISABLE_XET, constants.DOWNLOAD_CHUNK_SIZE = True, _CHUNK_BYTES
    client_logging.set_verbosity(logging.CRITICAL)
    try:
        with warnings.catch_warnings():
            warnings.filterwarnings("ignore", module="huggingface_hub")
            yield
    finally:
        constants.HF_HUB_DISABLE_XET, constants.DOWNLOAD_CHUNK_SIZE = before
        client_logging.set_verbosity(verbosity)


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
