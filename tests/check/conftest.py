import json
import subprocess
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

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


class GitHub(BaseHTTPRequestHandler):
    """The REST API for the comments of issue 7, one to a page. Each test has a subclass with its own state."""

    COMMENTS = "/repos/owner/kitchen/issues/7/comments"

    def respond(self):
        sent = json.loads(self.rfile.read(int(self.headers["Content-Length"] or 0)) or "{}")
        path, _, query = self.path.partition("?")
        by_path = {f"/repos/owner/kitchen/issues/comments/{each['id']}": each for each in self.comments}
        if self.headers["Authorization"] != "Bearer secret":
            return self.send(401)
        if path == "/user":
            return self.send(403) if self.user["type"] == "Bot" else self.send(200, self.user)
        if (self.command, path) == ("GET", self.COMMENTS):
            page = int(query.removeprefix("page=")) if query.startswith("page=") else 1
            link = f'<http://{self.headers["Host"]}{path}?page={page + 1}>; rel="next"'
            return self.send(200, self.comments[page - 1 : page], link if self.comments[page:] else "")
        if self.read_only:
            return self.send(403)
        self.writes.append(self.command)
        if (self.command, path) == ("POST", self.COMMENTS):
            self.comments.append({"id": 100 + len(self.writes), "user": self.user, "body": sent["body"]})
            return self.send(201, self.comments[-1])
        if self.command == "PATCH":
            by_path[path]["body"] = sent["body"]
            return self.send(200, by_path[path])
        self.comments.remove(by_path[path])
        return self.send(204)

    do_GET = do_POST = do_PATCH = do_DELETE = respond

    def send(self, status, content=None, link=""):
        self.send_response(status)
        if link:
            self.send_header("Link", link)
        self.end_headers()
        self.wfile.write(b"" if content is None else json.dumps(content).encode())


@pytest.fixture
def github(serve, monkeypatch):
    state = {"comments": [], "writes": [], "read_only": False, "user": {"login": "github-actions[bot]", "type": "Bot"}}
    github = type("GitHub", (GitHub,), state)
    monkeypatch.setenv("GITHUB_API_URL", serve(github))
    monkeypatch.setenv("GITHUB_REPOSITORY", "owner/kitchen")
    return github
