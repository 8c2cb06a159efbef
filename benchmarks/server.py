"""Serves a folder behind a landing page, with ETags and a set latency, in a process of its own.

python -m benchmarks.server FOLDER SECONDS     prints its origin
GET /log                                       returns and clears the requests so far
"""

import json
import sys
import time
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from urllib.parse import unquote

LANDING, TREE = "/api/cpp", "/api/cpp/docs"
LANDING_PAGE = f"""<html><body><a href="/">Home</a> <a href="/start">Start</a>
<a href="/api">Docs</a> <a href="/api/python">Python</a> <a href="{LANDING}/tutorials">Tutorials</a>
<a href="{TREE}">C++ API Reference</a></body></html>""".encode()


class Server(ThreadingHTTPServer):
    daemon_threads = True
    request_queue_size = 128

    def __init__(self, folder, latency):
        super().__init__(("127.0.0.1", 0), Handler)
        self.folder, self.latency, self.log = folder.resolve(), latency, []


class Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def do_GET(self):
        path = unquote(self.path)
        if path == "/log":
            log, self.server.log = self.server.log, []
            return self.reply(200, json.dumps(log).encode())
        self.server.log.append(path)
        time.sleep(self.server.latency)
        if path in (LANDING, TREE):
            return self.reply(301, Location=f"{path}/")
        if path == f"{LANDING}/":
            return self.reply(200, LANDING_PAGE)
        file = (self.server.folder / path.removeprefix(f"{TREE}/")).resolve()
        file = next(file.glob("index.*html"), file) if path == f"{TREE}/" else file
        if not (file.is_relative_to(self.server.folder) and file.is_file()):
            return self.reply(404, b"Not found")
        status = file.stat()
        tag = f'"{status.st_size:x}-{status.st_mtime_ns:x}"'
        if self.headers["If-None-Match"] == tag:
            return self.reply(304, ETag=tag)
        return self.reply(200, file.read_bytes(), ETag=tag)

    def reply(self, status, body=b"", **headers):
        self.send_response(status)
        for name, value in {"Content-Length": len(body), **headers}.items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, *_):
        pass


if __name__ == "__main__":
    server = Server(Path(sys.argv[1]), float(sys.argv[2]))
    print(f"http://127.0.0.1:{server.server_port}", flush=True)
    server.serve_forever()
