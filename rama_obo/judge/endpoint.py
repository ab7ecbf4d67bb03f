"""A model behind the OpenAI chat protocol, and the cache of its answers."""

import json
import os
from collections import Counter
from collections.abc import Sequence
from contextlib import suppress
from multiprocessing.pool import ThreadPool
from typing import Any
from urllib.parse import urlsplit

from rama_obo.errors import RamaError
from rama_obo.judge.answers import Answer, read_answer, response_format
from rama_obo.judge.questions import GREETING, INSTRUCTIONS, Question, lot, one_line
from rama_obo.plumbing import cache, progress

DEFAULT_REQUESTS, DEFAULT_SECONDS, CONNECT_SECONDS = 4, 120, 5
MOST_TOKENS = 4000  # of a reply, with room for a model that thinks first
GIVE_UP_AFTER = 8  # requests in a row that the server fails
SHORTEST_SECRET = 8  # characters; a local server's key, such as "ollama", is a word that texts may have

Reply = Answer | str  # or why there is none


class Endpoint:
    def __init__(self, model: str) -> None:
        try:
            import openai
        except ImportError:
            raise RamaError("a judge needs the OpenAI client; install rama-obo with its extra `judge`") from None
        self.model, self._key = model, os.environ.get("OPENAI_API_KEY", "").strip()
        url = os.environ.get("OPENAI_BASE_URL")
        if url is None and not self._key:
            raise RamaError("a judge needs OPENAI_API_KEY, or OPENAI_BASE_URL for a server of your own")
        if not (self._key.isascii() and self._key.isprintable()):
            raise RamaError("OPENAI_API_KEY has characters that no key has")
        self._requests = _setting("RAMA_OBO_JUDGE_REQUESTS", DEFAULT_REQUESTS)
        timeout = openai.Timeout(_setting("RAMA_OBO_JUDGE_SECONDS", DEFAULT_SECONDS), connect=CONNECT_SECONDS)
        address = None if url is None else _checked(url)
        self._client = openai.OpenAI(api_key=self._key or "none", base_url=address, timeout=timeout)
        self.address = self._redacted(_without_credentials(str(self._client.base_url)))
        self._log = cache.Log("answers", lot(self.address, model).hex()[:32])
        self._known = {key: Answer(*answer) for key, *answer in map(json.loads, self._log.read())}
        self._options = True  # whether the server takes more than a model and messages
        self._is_reached = False
        self._failures = 0

    def greet(self) -> None:
        """Fail now if the address, the key or the model is wrong, unless the cache shows that they have worked."""
        if not self._known:
            self._ask(GREETING)

    def ask(self, questions: Sequence[Question], description: str) -> list[Reply]:
        replies: dict[str, Reply] = {key: self._known[key] for key in map(_key, questions) if key in self._known}
        new = {key: question for question in questions if (key := _key(question)) not in replies}
        cached, tokens, self._failures = len(replies), Counter[str](), 0
        with ThreadPool(self._requests) as pool:  # its threads, unlike an executor's, do not hold up Ctrl-C
            asked = pool.imap_unordered(lambda key: (key, *self._ask(new[key])), new)
            for key, reply, used in progress.track(asked, description, len(new)):
                replies[key] = reply
                tokens.update(used)
        progress.say(
            f"{description}: {len(new):,} asked and {cached:,} from the cache; "
            f"{tokens['prompt_tokens']:,} tokens in, {tokens['completion_tokens']:,} out"
        )
        return [replies[_key(question)] for question in questions]

    def _ask(self, question: Question) -> tuple[Reply, dict[str, int]]:
        import openai

        if self._failures >= GIVE_UP_AFTER:
            return "not asked, as the server kept failing", {}
        try:
            body = self._send(question)
        except openai.APIError as error:
            return self._failure(error, is_greeting=question is GREETING), {}
        self._is_reached, self._failures = True, 0
        try:
            completion = json.loads(body)
            choice, usage = completion["choices"][0], completion.get("usage") or {}
            used = {name: int(usage.get(name) or 0) for name in ("prompt_tokens", "completion_tokens")}
            if choice["message"].get("refusal") or choice.get("finish_reason") == "content_filter":
                return "a refusal", used
            answer = read_answer(self._redacted(choice["message"]["content"] or ""), question)
        except (ValueError, LookupError, TypeError, AttributeError):
            if question is GREETING:
                raise self._error("does not speak the OpenAI chat protocol; check OPENAI_BASE_URL") from None
            answer, used = None, {}
        if answer:
            self._known[_key(question)] = answer
            self._log.add(json.dumps([_key(question), *answer]))
        return answer or "a malformed answer", used

    def _send(self, question: Question) -> bytes:
        """Some models take no temperature, and some servers no schema. They get the messages alone."""
        import openai

        create = self._client.chat.completions.with_raw_response.create
        messages = [{"role": "system", "content": INSTRUCTIONS}, {"role": "user", "content": question.text}]
        request: dict[str, Any] = {"model": self.model, "messages": messages}
        if self._options:
            options: dict[str, Any] = {
                "temperature": 0,
                "max_completion_tokens": MOST_TOKENS,
                "response_format": response_format(question),
            }
            with suppress(openai.BadRequestError, openai.UnprocessableEntityError):
                return create(**request | options).content
        body = create(**request).content
        self._options = False
        return body

    def _failure(self, error: Exception, *, is_greeting: bool) -> str:
        """Why one question has no answer. What would fail them all is an error."""
        import openai

        status = getattr(error, "status_code", 0)
        said = one_line(self._redacted(str(error)), 200)
        is_slow = isinstance(error, openai.APITimeoutError) and type(error.__cause__).__name__ != "ConnectTimeout"
        if status == 401 or (status == 403 and not self._is_reached):
            raise self._error(f"refuses the key; check OPENAI_API_KEY ({said})") from None
        if status in (404, 405) or (status in (400, 422) and is_greeting):
            raise self._error(f"refuses the request; check the model's name and OPENAI_BASE_URL ({said})") from None
        if not (status or is_slow or self._is_reached):
            raise self._error("cannot be reached; check OPENAI_BASE_URL") from None
        if status in (400, 403, 413, 422):  # for the text of this question
            return f"a refusal with status {status}"
        self._failures += 1
        if status:
            return "a rate limit" if status == 429 else f"an error with status {status}"
        return "a time-out" if is_slow else "a lost connection"

    def _error(self, says: str) -> RamaError:
        return RamaError(f"the judge {self.model} at {self.address} {says}")

    def _redacted(self, text: str) -> str:
        """Servers quote the key in their complaints."""
        return text.replace(self._key, "***") if len(self._key) >= SHORTEST_SECRET else text


def _key(question: Question) -> str:
    return lot(INSTRUCTIONS, question.text).hex()[:32]


def _setting(name: str, default: int) -> int:
    given = os.environ.get(name, "").strip() or str(default)
    if not given.isdecimal() or int(given) < 1:
        raise RamaError(f"{name} must be a whole number from 1, not '{given}'")
    return int(given)


def _checked(url: str) -> str:
    with suppress(ValueError):
        parts = urlsplit(url := url.strip())
        if parts.scheme in ("http", "https") and parts.hostname and parts.port != 0 and url.isprintable():
            return url
    raise RamaError("OPENAI_BASE_URL must be an address such as http://localhost:11434/v1")


def _without_credentials(url: str) -> str:
    parts = urlsplit(url)
    return f"{parts.scheme}://{parts.netloc.rpartition('@')[2]}{parts.path.rstrip('/')}"
