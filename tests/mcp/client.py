"""The SDK's client over standard input and output, for code that is not asynchronous."""

import json
import os
import sys
from contextlib import contextmanager
from pathlib import Path

from anyio.from_thread import start_blocking_portal
from mcp import Client, StdioServerParameters

REPOSITORY = Path(__file__).parents[2]


class Refusal(Exception):
    pass


class Agent:
    def __init__(self, portal, client):
        self.portal, self.client = portal, client

    def __call__(self, tool, **arguments):
        result = self.portal.call(self.client.call_tool, tool, arguments)
        if result.is_error:
            raise Refusal(result.content[0].text)
        assert json.loads(result.content[0].text) == result.structured_content
        return result.structured_content

    def tools(self):
        return {tool.name: tool for tool in self.portal.call(self.client.list_tools).tools}


def environment(**more):
    return os.environ | {"PYTHONPATH": str(REPOSITORY)} | {name: str(value) for name, value in more.items()}


@contextmanager
def connected(*arguments, module="rama_obo", cwd=None, mode="auto", **variables):
    """To a new `rama-obo mcp` with these arguments."""
    command = ["-m", module, "mcp", *map(str, arguments)]
    server = StdioServerParameters(command=sys.executable, args=command, env=environment(**variables), cwd=cwd)
    with start_blocking_portal() as portal, portal.wrap_async_context_manager(Client(server, mode=mode)) as client:
        yield Agent(portal, client)
