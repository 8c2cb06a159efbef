"""A loopback host that publishes a tree the way MXNet's does, and misbehaves on request."""

import hashlib
import socket
import struct
import threading
import time
from contextlib import suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import NamedTuple
from urllib.parse import unquote, urlsplit

LANDING = "/api/cpp"
TREE = "/api/cpp/docs/html/"
LANDING_PAGE = f"""<html><body><a href="/">Home</a> <a href="/api/python">Python</a>
<a href="{TREE.rstrip("/")}">C++ API</a></body></html>""".encode()


class Hit(NamedTuple):
    time: float
    target: str  # as sent
    name: str  # inside the tree; else the whole path
    headers: dict


class Host(ThreadingHTTPServer):
    """`fault(request)` may answer in place of the files, and returns True if it did."""

    daemon_threads = True
    request_queue_size = 64

    def __init__(self, folder, tls=None):
        super().__init__(("127.0.0.1", 0), Request)
        if tls:
            self.socket = tls.wrap_socket(self.socket, server_side=True)
        self.folder = folder
        self.pages = {f"{LANDING}/": LANDING_PAGE}
        self.fault = lambda request: False
        self.hits, self.answers = [], []
        self.origin = f"{'https' if tls else 'http'}://127.0.0.1:{self.server_port}"
        self.landing, self.tree = self.origin + LANDING, self.origin + TREE
        threading.Thread(target=self.serve_forever, args=(0.01,), daemon=True).start()

    def stop(self):
        self.shutdown()
        self.server_close()

    def handle_error(self, *_):
        pass  # clients hang up on purpose

    def forget(self):
        self.hits, self.answers = [], []

    def asked(self, name):
        return [hit for hit in self.hits if hit.name == name]

    def answered(self, status):
        return [name for name, sent in self.answers if sent == status]

    def fail(self, names, act, times=None):
        """`act(request)` answers for these names, always or the first few times."""
        names = [names] if isinstance(names, str) else names

        def fault(request):
            if request.name in names and (not times or len(self.asked(request.name)) <= times):
                act(request)
                return True
            return False

        self.fault = fault


class Request(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def do_GET(self):
        path = unquote(urlsplit(self.path).path)
        self.name = path.removeprefix(TREE)
        headers = {name.lower(): value for name, value in self.headers.items()}
        self.server.hits.append(Hit(time.monotonic(), self.path, self.name, headers))
        if self.server.fault(self):
            return
        if path in self.server.pages:
            self.reply(200, self.server.pages[path])
        elif path in (LANDING, TREE.rstrip("/")):
            self.reply(301, Location=f"{path}/")
        elif (body := self.file()) is None:
            self.reply(404, b"<html><body>Not found</body></html>")
        else:
            tag = f'"{hashlib.sha256(body).hexdigest()[:16]}"'
            unchanged = self.headers["If-None-Match"] == tag
            self.reply(304 if unchanged else 200, b"" if unchanged else body, ETag=tag)

    def file(self):
        if self.name.startswith("/") or ".." in self.name:
            return None
        file = self.server.folder / self.name
        file = next(file.glob("index.*html"), file) if file.is_dir() else file
        return file.read_bytes() if file.is_file() else None

    def start(self, status, **headers):
        self.server.answers.append((self.name, status))
        self.send_response(status)
        for name, value in headers.items():
            self.send_header(name.replace("_", "-"), value)
        self.end_headers()

    def reply(self, status, body=b"", **headers):
        self.start(status, Content_Length=len(body), **headers)
        self.wfile.write(body)

    def reset(self):
        self.connection.setsockopt(socket.SOL_SOCKET, socket.SO_LINGER, struct.pack("ii", 1, 0))
        self.close_connection = True
        self.connection.close()

    def cut_off(self):
        body = self.file() or b"0123456789"
        self.start(200, Content_Length=len(body))
        self.wfile.write(body[: len(body) // 2])
        self.close_connection = True

    def stream(self, chunks, pause=0, **headers):
        self.start(200, Connection="close", **headers)
        with suppress(OSError):
            for chunk in chunks:
                self.wfile.write(chunk)
                time.sleep(pause)
        self.close_connection = True

    def hang(self):
        self.connection.settimeout(10)
        with suppress(OSError):
            self.connection.recv(1)  # until the client gives up
        self.close_connection = True

    def log_message(self, *_):
        pass
