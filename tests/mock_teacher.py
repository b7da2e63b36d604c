"""A chat API on loopback that stands in for a language model."""

import json
import threading
import time
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import NamedTuple

USAGE = {"prompt_tokens": 100, "completion_tokens": 7}
_SECONDS_TO_NOTICE_A_SHUTDOWN = 0.01


class Response(NamedTuple):
    body: dict | str
    status: int = 200
    headers: dict = {}


class Received(NamedTuple):
    path: str
    headers: dict  # with names in lower case
    body: dict
    at: float

    @property
    def prompt(self):
        return self.body["messages"][-1]["content"]


def completion(content, finish_reason="stop", usage=USAGE, **message):
    choice = {"message": {"role": "assistant", "content": content, **message}, "finish_reason": finish_reason}
    return Response({"choices": [choice]} | ({"usage": usage} if usage else {}))


def error(status, message="no", headers=None, **fields):
    return Response({"error": {"message": message, **fields}}, status, headers or {})


def title_in(prompt):
    return prompt.splitlines()[0].removeprefix("title: ")


def by_the_labels(rows):
    """Answers with each product's own voice title."""
    titles = {row["title"]: row["voice_title"] for row in rows}
    return lambda prompt: titles.get(title_in(prompt), "a thing")


class MockTeacher:
    """`answer` takes the last message, and gives the reply's text or a whole Response."""

    def __init__(self, answer):
        self.answer = answer
        self.received = []
        self._server = ThreadingHTTPServer(("127.0.0.1", 0), _Handler)
        self._server.teacher = self
        self._server.handle_error = lambda *_: None  # a client that has been killed
        self.address = f"http://127.0.0.1:{self._server.server_port}"
        self.url = f"{self.address}/v1"
        self.settings = [f"teacher.url={self.url}", "teacher.model=mock-1"]

    @property
    def prompts(self):
        return [each.prompt for each in self.received]

    def __enter__(self):
        threading.Thread(target=self._server.serve_forever, args=[_SECONDS_TO_NOTICE_A_SHUTDOWN], daemon=True).start()
        return self

    def __exit__(self, *_):
        self._server.shutdown()
        self._server.server_close()


class _Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        headers = {name.lower(): value for name, value in self.headers.items()}
        received = Received(self.path, headers, body, time.monotonic())
        self.server.teacher.received.append(received)
        response = self.server.teacher.answer(received.prompt)
        if isinstance(response, str):
            response = completion(response)
        content = (response.body if isinstance(response.body, str) else json.dumps(response.body)).encode()
        self.send_response(response.status)
        for name, value in {"Content-Type": "application/json", **response.headers}.items():
            self.send_header(name, value)
        self.send_header("Content-Length", str(len(content)))
        self.end_headers()
        self.wfile.write(content)

    def log_message(self, *_):
        pass
