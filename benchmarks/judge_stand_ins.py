"""Stand-ins for a judge: a chat server on loopback, and simulated models that are told the right answers."""

import json
import os
import random
import re
import threading
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import NamedTuple
from unittest import mock


@contextmanager
def serving(respond):
    """Point OPENAI_BASE_URL at a server on loopback.

    `respond(request, headers)` gives the text of the reply, or a status and a body.
    """

    class Handler(BaseHTTPRequestHandler):
        def do_POST(self):
            said = respond(json.loads(self.rfile.read(int(self.headers["Content-Length"]))), self.headers)
            status, body = (200, completion(said)) if isinstance(said, str) else said
            content = body if isinstance(body, bytes) else json.dumps(body).encode()
            self.send_response(status)
            self.send_header("Content-Type", "application/json")
            self.send_header("Content-Length", str(len(content)))
            self.send_header("Retry-After-Ms", "1")
            self.end_headers()
            self.wfile.write(content)

        def log_message(self, *_):
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        server.handle_error = lambda *_: None  # a client that has timed out is gone
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        url = f"http://127.0.0.1:{server.server_port}/v1"
        try:
            with mock.patch.dict(os.environ, OPENAI_BASE_URL=url, OPENAI_API_KEY="", no_proxy="127.0.0.1"):
                yield
        finally:
            server.shutdown()


def completion(text, **more):
    message = {"role": "assistant", "content": text, **more}
    return {"choices": [{"message": message}], "usage": {"prompt_tokens": 100, "completion_tokens": 10}}


def question_in(request):
    return request["messages"][-1]["content"]


def answer(parent, confidence=0.95, same_as=0, reason="It fits."):
    return json.dumps({"reason": reason, "parent": parent, "confidence": confidence, "same_as": same_as})


def read_question(text):
    """The label of the term, and those of its candidates."""
    return text.partition("\n")[0].removeprefix("Term: "), re.findall(r"^\d+\. (.*?)(?: - | \[|$)", text, re.MULTILINE)


class Case(NamedTuple):
    """What a simulated model is told of a question."""

    right: list[int]  # or 0 alone
    wrong: list[int]
    chances: list[float]  # the ranker's, by number
    is_old: bool
    luck: random.Random

    def first(self):
        return self.chances.index(max(self.chances))

    def right_with(self, chance):
        """Its mistakes are the plausible ones, which are the hardest to see through."""
        if self.luck.random() < chance or not self.wrong:
            return self.right[0]
        return self.luck.choices(self.wrong, [self.chances[number] + 0.01 for number in self.wrong])[0]


def _good(case):
    confidence = case.luck.choice([0.6, 0.8, 0.9, 0.95, 0.95, 0.95])
    return case.right_with(confidence), confidence


def _random(case):
    return case.luck.randrange(1, len(case.chances)), 0.99


MODELS = {
    "random": _random,
    "always first": lambda case: (1, 0.99),
    "always last": lambda case: (len(case.chances) - 1, 0.99),
    "adversarial": lambda case: (case.right_with(0), 0.99),
    "echoes the ranker": lambda case: (case.first(), 0.99),
    "old terms by heart, else random": lambda case: (case.right[0], 0.99) if case.is_old else _random(case),
    "40% right, and sure": lambda case: (case.right_with(0.4), 0.99),
    "60% right, and sure": lambda case: (case.right_with(0.6), 0.99),
    "86% right, and knows when": _good,
    "95% right, and says so": lambda case: (case.right_with(0.95), 0.95),
}


def simulate(model, question, parents, is_old, seed=0):
    """The reply of one of MODELS to a Question, where `parents` are the right IDs."""
    numbers = range(1, len(question.candidates) + 1)
    right = [number for number in numbers if question.candidates[number - 1].id in parents]
    wrong = [number for number in numbers if number not in right]
    chances = [0, *(candidate.confidence for candidate in question.candidates)]
    return answer(*MODELS[model](Case(right or [0], wrong, chances, is_old, random.Random(f"{seed}{question.text}"))))
