"""A stand-in for the treebanks' host, on loopback."""

import io
import re
import tarfile
import threading
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from tests.uses.corpora import CORPUS


def archive(members):
    stream = io.BytesIO()
    with tarfile.open(fileobj=stream, mode="w:gz") as tar:
        for name, text in members.items():
            member = tarfile.TarInfo(f"UD_English-Toy-r2.18/{name}")
            member.size = len(text.encode())
            tar.addfile(member, io.BytesIO(text.encode()))
    return stream.getvalue()


TOY = archive(
    {
        "LICENSE.txt": "Share alike.",
        "README.md": "# Toy\nLicense: CC BY-SA 4.0\n",
        "en_toy-ud-test.conllu": CORPUS,
        "not-to-release/draft.conllu": CORPUS,
    }
)


@contextmanager
def serving():
    """Serve English-Toy. The server's ``body`` and ``promised`` length may be changed."""

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            server.asked.append(self.path)
            if not re.fullmatch(r"/UD_English-Toy/archive/refs/tags/r2\.1[68]\.tar\.gz", self.path):
                return self.send_error(404)
            self.send_response(200)
            self.send_header("Content-Length", server.promised or len(server.body))
            self.end_headers()
            return self.wfile.write(server.body)

        def log_message(self, *_):
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        server.asked, server.body, server.promised = [], TOY, None
        server.url = f"http://127.0.0.1:{server.server_port}"
        threading.Thread(target=server.serve_forever, args=(0.02,), daemon=True).start()
        try:
            yield server
        finally:
            server.shutdown()
