"""Files and folders at an fsspec address, such as `s3://bucket/corpus/`."""

import errno
import io
import re
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any, NamedTuple
from urllib.parse import unquote, urljoin, urlsplit

from wvexplorer.model.errors import InputError

# The app's own schemes have their own rules at the gate, so fsspec must never be given them.
_ADDRESS = re.compile(r"(?!example:|hf:|memory:|withheld:)(\w+::)*[a-z][a-z\d+.-]+://", re.I)
_SECRET = re.compile(r"[?#]|://[^/@]*:(?!\d+/).*@|^https?://[^/]*@", re.I | re.S)
_LINK = re.compile(r"""<a\s[^>]*?href=(["'])([^?#<>]*?)\1""", re.I)
_TELLS_VERSION = re.compile("etag|md5|crc|sha$|digest|modif|mtime|updated", re.I)
_BLOCK = 2**20


def is_address(location: object) -> bool:
    return isinstance(location, str) and bool(_ADDRESS.match(location))


def require_plain(address: str) -> None:
    """An address is saved and shown as it stands. These messages do not repeat it either."""
    if _SECRET.search(address):
        raise InputError(
            "An address cannot hold a password or a query, since it is saved with your work: "
            "put credentials in fsspec's configuration (~/.config/fsspec/)."
        )
    if "::" in address:
        raise InputError("An address cannot hold '::': give that of the file or folder itself.")


class Remote(NamedTuple):
    """As for a path, what is missing or forbidden is an OSError. A failed network is an InputError,
    since skipping the files that it affects would give other vectors."""

    address: str
    """A folder's ends in a slash."""
    size: int = 0
    version: str = ""
    """Differs once the file does."""

    @property
    def is_folder(self) -> bool:
        return self.address.endswith("/")

    @property
    def parts(self) -> list[str]:
        parts = self.address.replace("://", "/", 1).rstrip("/").split("/")
        return list(map(unquote, parts)) if _is_web(self.address) else parts

    @property
    def name(self) -> str:
        return self.parts[-1]

    def open(self) -> io.BufferedReader:
        return io.BufferedReader(_Ranges(self), _BLOCK)

    def entries(self) -> list["Remote"]:
        """By name. One that the listing does not describe has no version: `look_up` that."""
        with _reaching(self.address) as system:
            if _is_web(self.address):
                found = self._linked(system.cat_file(self.address).decode(errors="replace"))
            else:
                system.invalidate_cache()
                found = self._listed(system.ls(self.address, detail=True))
        return [entry for _, entry in sorted({each.name: each for each in found}.items())]

    def _listed(self, listing: list[dict[str, Any]]) -> Iterator["Remote"]:
        for facts in listing:
            if facts["type"] == "directory" or not facts["name"].endswith("/"):  # a folder's marker
                name = facts["name"].rstrip("/").rpartition("/")[2]
                yield _described(self.address + name, facts)

    def _linked(self, page: str) -> Iterator["Remote"]:
        """fsspec's own listing takes links that sort or lead away, and drops `http-notes.txt`."""
        import html  # here, so that --help stays quick

        for _, link in _LINK.findall(page):
            target = urljoin(self.address, html.unescape(link))
            entry = Remote(target)
            if entry.parts[:-1] == self.parts and not re.search(r"/|^\.\.?$", entry.name):
                yield entry


def look_up(address: str) -> Remote:
    with _reaching(address) as system:
        system.invalidate_cache()
        facts = system.info(address)
    if (
        _is_web(address)
        and any(  # a server redirects a folder to its name with a slash
            urlsplit(each).path[-1:] in "/" for each in (address, facts["url"])
        )
    ):
        facts["type"] = "directory"
    found = _described(address, facts)
    if facts.get("size") is None and not found.is_folder:
        raise InputError(f"The server does not tell the size of {address}: download it first.")
    return found


def with_version(entry: Remote) -> Remote:
    """If the server gives neither a date nor a checksum, only the bytes can tell."""
    import hashlib

    found = entry if entry.is_folder or entry.version else look_up(entry.address)
    if found.is_folder or found.version:
        return found
    with found.open() as file:
        return found._replace(version=hashlib.file_digest(file, "sha256").hexdigest())


def _described(address: str, facts: dict[str, Any]) -> Remote:
    if facts["type"] == "directory":
        return Remote(address.removesuffix("/") + "/")
    version = (str(facts[name]) for name in sorted(facts) if _TELLS_VERSION.search(name))
    return Remote(address.rstrip("/"), facts.get("size") or 0, " ".join(version))


def _is_web(address: str) -> bool:
    return address.lower().startswith(("http://", "https://"))


@contextmanager
def _reaching(address: str) -> Iterator[Any]:
    """Gives the file system. Each has errors of its own, whose text may run over many lines."""
    import fsspec

    try:
        # From the host alone, since fsspec takes a "::" in a file's name for a chain of systems.
        scheme, _, rest = address.partition("://")
        yield fsspec.url_to_fs(f"{scheme.lower()}://{rest.partition('/')[0]}")[0]
    except Exception as error:
        # Over HTTP, fsspec turns every failure into FileNotFoundError.
        cause = (_is_web(address) and error.__cause__) or error
        status = getattr(cause, "status", None)
        if status == 404 or isinstance(cause, FileNotFoundError):
            raise FileNotFoundError(errno.ENOENT, "it does not exist", address) from error
        if status in (401, 403) or isinstance(cause, PermissionError):
            raise PermissionError(errno.EACCES, "access is denied", address) from error
        reason = f"the server answers {status}" if status else str(cause) or type(cause).__name__
        if isinstance(error, ImportError):
            reason = "install aiohttp" if _is_web(address) else str(error)
        raise InputError(f"Cannot read {address}: {reason.splitlines()[0].rstrip('.')}.") from error


class _Ranges(io.RawIOBase):
    """Each read is one request, for those bytes alone."""

    def __init__(self, remote: Remote) -> None:
        self._remote, self._position = remote, 0
        self._file: Any = None

    def readable(self) -> bool:
        return True

    def seekable(self) -> bool:
        return True

    def seek(self, offset: int, whence: int = 0, /) -> int:
        if (position := offset + (0, self._position, self._remote.size)[whence]) < 0:
            raise OSError(errno.EINVAL, "Invalid argument")
        self._position = position
        return position

    def readinto(self, buffer: Any, /) -> int:
        if (length := min(len(buffer), self._remote.size - self._position)) <= 0:
            return 0
        with _reaching(self._remote.address) as system:
            self._file = self._file or self._opened(system, cache_type="none")
            try:
                self._file.seek(self._position)
                data = self._file.read(length)
            except ValueError:  # a server without ranges can only send it from the start
                self._file.close()
                file = self._file = self._opened(system, block_size=0)
                while (gap := self._position - file.tell()) and file.read(min(gap, _BLOCK)):
                    pass
                data = file.read(length)
            if not data:
                raise EOFError("it has become shorter")
        buffer[: len(data)] = data
        self._position += len(data)
        return len(data)

    def close(self) -> None:
        if self._file:
            self._file.close()
        super().close()

    def _opened(self, system: Any, **options: Any) -> Any:
        if _is_web(self._remote.address):  # or a range might be one of compressed bytes
            headers = {**system.kwargs.get("headers", {}), "Accept-Encoding": "identity"}
            options |= {"headers": headers, "size": self._remote.size}
        return system.open(self._remote.address, "rb", **options)
