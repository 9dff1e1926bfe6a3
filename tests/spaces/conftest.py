import gzip
import hashlib
import io
import re
import threading
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import pytest


class Handler(SimpleHTTPRequestHandler):
    def log_message(self, *_):
        pass

    def send_head(self):
        server, path = self.server, Path(self.translate_path(self.path))
        server.requests.append(self.path)
        if status := server.failing.get((self.command, path.name)):
            return self.send_error(status)
        if not path.is_file():
            return super().send_head()
        data = whole = path.read_bytes()
        asked = server.has_ranges and re.fullmatch(
            r"bytes=(\d+)-(\d+)", self.headers["Range"] or ""
        )
        self.send_response(206 if asked else 200)
        if "gzip" in self.headers["Accept-Encoding"]:
            data = gzip.compress(data)
            self.send_header("Content-Encoding", "gzip")
        if asked:
            data = data[int(asked[1]) : int(asked[2]) + 1]
        if server.has_tags:
            self.send_header("ETag", hashlib.sha256(whole).hexdigest())
        self.send_header("Content-Length", str(len(data)))
        self.end_headers()
        server.sent += len(data) * (self.command == "GET")
        return io.BytesIO(data)


@pytest.fixture
def server(tmp_path):
    root = tmp_path / "served"
    root.mkdir()
    with ThreadingHTTPServer(("127.0.0.1", 0), partial(Handler, directory=root)) as server:
        server.root, server.url = root, f"http://127.0.0.1:{server.server_port}"
        server.requests, server.failing, server.sent = [], {}, 0
        server.has_ranges = server.has_tags = True
        server.handle_error = lambda *_: None  # a client may hang up once it has enough
        threading.Thread(target=server.serve_forever, args=(0.01,)).start()
        yield server
        server.shutdown()
