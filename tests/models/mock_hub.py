"""A stand-in for the Hugging Face Hub on loopback, which answers as the real one does."""

import hashlib
import threading
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

OLD, NEW = "a" * 40, "b" * 40


def files_of(folder):
    return {path.name: path.read_bytes() for path in folder.iterdir()}


class _Handler(BaseHTTPRequestHandler):
    def do_HEAD(self):
        hub = self.server
        if "/resolve/" not in self.path:
            self.send_error(404)
            return b""
        *_, revision, name = self.path.split("/")
        hub.requests.append((self.command, name))
        commit = hub.main if revision == "main" else revision
        body = hub.commits.get(commit, {}).get(name)
        failures = (hub.failures.get(each) for each in (name, self.command, "*"))
        status, code = next(filter(None, failures), (200, None))
        if status == 200 and commit not in hub.commits:
            status, code = 404, "RevisionNotFound"
        elif status == 200 and body is None:
            status, code = hub.absent
        self.send_response(status)
        if code:
            self.send_header("X-Error-Code", code)
        for header in hub.advice.items() if status != 200 else ():
            self.send_header(*header)
        body = body if status == 200 else b""
        self.send_header("X-Repo-Commit", commit)
        self.send_header("ETag", hashlib.sha1(body).hexdigest())
        self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        return body

    def do_GET(self):
        self.wfile.write(self.do_HEAD())

    def log_message(self, *_):
        pass


@contextmanager
def mock_hub(folder):
    """Serves the folder under any model's name. Tests change its attributes as they go."""
    with ThreadingHTTPServer(("127.0.0.1", 0), _Handler) as hub:
        hub.url = f"http://127.0.0.1:{hub.server_port}"
        hub.commits, hub.main = {OLD: files_of(folder)}, OLD
        hub.failures, hub.absent, hub.requests = {}, (404, "EntryNotFound"), []
        hub.advice = {}  # the headers that come with a failure
        threading.Thread(target=hub.serve_forever, args=[0.01], daemon=True).start()
        try:
            yield hub
        finally:
            hub.shutdown()
