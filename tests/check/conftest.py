import subprocess
import threading
from http.server import ThreadingHTTPServer

import pytest


class Repository:
    def __init__(self, root):
        self.root = root

    def git(self, *arguments):
        settings = ["-c", "user.name=Test", "-c", "user.email=test@example.org", "-c", "commit.gpgsign=false"]
        done = subprocess.run(["git", *settings, *arguments], cwd=self.root, capture_output=True, text=True)
        assert done.returncode == 0, done.stdout + done.stderr
        return done.stdout.strip()

    def write(self, name, text):
        path = self.root / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(text, encoding="utf-8")
        return path

    def commit(self):
        self.git("add", "--all")
        self.git("commit", "--allow-empty", "--message", "Change")
        return self.git("rev-parse", "HEAD")


@pytest.fixture
def repository(tmp_path, monkeypatch):
    """An empty git repository, which is also the working folder."""
    repository = Repository(tmp_path / "an ontology")
    repository.root.mkdir()
    repository.git("init", "--initial-branch=main")
    monkeypatch.chdir(repository.root)
    monkeypatch.delenv("GITHUB_BASE_REF", raising=False)  # the tests may run in a pull request themselves
    return repository


@pytest.fixture
def serve(monkeypatch):
    """Start a server on loopback with this handler, and give its address."""
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    servers = []

    def start(handler):
        servers.append(server := ThreadingHTTPServer(("127.0.0.1", 0), handler))
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        return f"http://127.0.0.1:{server.server_port}"

    yield start
    for server in servers:
        server.shutdown()
        server.server_close()
