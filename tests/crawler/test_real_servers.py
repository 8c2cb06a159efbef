"""A crawl from nginx and from Apache, with compression and a redirect."""

import os
import shutil
import socket
import subprocess
import tempfile
from contextlib import contextmanager, suppress
from pathlib import Path

import pytest

from tests import live
from tests.support import API, facts, wait_until

NGINX = """daemon off; master_process off; pid {work}/pid; error_log {work}/errors; events {{}}
http {{
    types {{ text/html html; image/svg+xml svg; }}
    log_format short '$status $uri $sent_http_content_encoding';
    access_log {work}/log short; gzip on; gzip_types image/svg+xml;
    client_body_temp_path {work}; proxy_temp_path {work}; fastcgi_temp_path {work};
    uwsgi_temp_path {work}; scgi_temp_path {work};
    server {{ listen 127.0.0.1:{port}; root {work}; location = /latest {{ return 302 /v1; }} }}
}}"""
APACHE = """ServerName 127.0.0.1
Listen 127.0.0.1:{port}
PidFile {work}/pid
ErrorLog {work}/errors
DocumentRoot {work}
CustomLog {work}/log "%>s %U %{{Content-Encoding}}o"
SetOutputFilter DEFLATE
DirectoryIndex index.html
RedirectMatch ^/latest$ /v1"""
MODULES = ("mpm_event", "authz_core", "deflate", "dir", "alias")
LOAD = "".join(f"LoadModule {m}_module /usr/lib/apache2/modules/mod_{m}.so\n" for m in MODULES)
SERVERS = {"nginx": (NGINX, ["-c"]), "apache2": (LOAD + APACHE, ["-X", "-f"])}


def listens(port):
    with suppress(OSError), socket.create_connection(("127.0.0.1", port)):
        return True


@contextmanager
def running(name, tree):
    program = shutil.which(name, path=f"{os.environ['PATH']}:/usr/sbin")
    if not program:
        pytest.skip(f"no {name} on PATH")
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    with tempfile.TemporaryDirectory() as folder:
        work, (config, flags) = Path(folder), SERVERS[name]
        work.chmod(0o755)  # Apache gives up root
        for file in shutil.copytree(tree, work / "v1").iterdir():
            os.utime(file, (1e9, 1e9))  # it calls the tag of a new file weak
        (work / "config").write_text(config.format(work=work, port=port))
        with subprocess.Popen([program, *flags, work / "config"], start_new_session=True) as server:
            try:
                wait_until(lambda: listens(port) or server.poll() is not None)
                yield f"http://127.0.0.1:{port}/latest", work
            finally:
                server.kill()


@pytest.mark.sampled
@pytest.mark.parametrize("name", SERVERS)
def test_twice_with_only_304s_and_every_url_alive(site, crawled, db, name):
    with running(name, site(API)) as (address, work):
        assert live.faults(address, db) == []
        log = (work / "log").read_text().splitlines()
    assert "200 /v1/annotated.html gzip" in log and "302 /latest -" in log
    assert len([line for line in log if line.startswith("304")]) > 20
    assert facts(db, ["coverage"]) == facts(crawled(API), ["coverage"])


@pytest.mark.slow
def test_the_check_notices_a_host_that_sends_all_again_and_a_lost_anchor(host, db):
    host.fail("structring.html", lambda request: request.reply(200, request.file()))
    page = host.folder / "group__rings.html"
    page.write_text(
        page.read_text()
        .replace('"ga', '"xx')
        .replace("#ga", "#xx")
        .replace(":ga", ":xx")
        .replace("_ga", "_xx")
    )
    found = "\n".join(live.faults(host.tree, db))
    assert "structring.html: downloaded again" in found and "no such anchor" in found
