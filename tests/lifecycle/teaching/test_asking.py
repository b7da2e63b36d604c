"""What is sent to a server, and what is done about each way in which it can fail."""

import socket
import threading
import time
import traceback
from email.utils import formatdate

import pytest

from shelftalk.common.errors import InputError, OutageError
from shelftalk.lifecycle.teaching.asking import Asker
from shelftalk.lifecycle.teaching.guides.table import GUIDES
from shelftalk.lifecycle.teaching.products import Request
from shelftalk.lifecycle.teaching.replies import Reply
from shelftalk.lifecycle.teaching.settings import TeacherSettings
from shelftalk.lifecycle.teaching.tally import Tally
from shelftalk_flows.config import load_config
from tests.helpers import PATIENCE
from tests.mock_teacher import MockTeacher, Response, completion, error

KEY = "sk-secret-0123456789"


class Asking:
    """The products are "0", "1" and so on."""

    def __init__(self, teacher, **settings):
        self.settings = TeacherSettings(**{"url": teacher.url, "model": "mock-1", "timeout": PATIENCE, **settings})
        self.stored = {}
        self.tally = Tally()

    def store(self, request, reply):
        self.stored[request.prompt] = reply

    def ask(self, count=1):
        requests = [Request({}, str(number), str(number)) for number in range(count)]
        Asker(self.settings, GUIDES["voice_title"], self.store, self.tally).ask(requests)
        return self


def in_turn(*responses):
    """Then it answers well."""
    waiting = list(responses)
    return lambda prompt: waiting.pop(0) if waiting else "fine"


def test_only_its_own_key_is_sent(teacher, monkeypatch):
    for name in ("API_KEY", "ADMIN_KEY", "ORG_ID", "PROJECT_ID"):
        monkeypatch.setenv(f"OPENAI_{name}", "company-secret")
    monkeypatch.setenv("OPENAI_CUSTOM_HEADERS", "Authorization: company-secret\nX-Gateway: company-secret")
    monkeypatch.setenv("OPENAI_BASE_URL", f"{teacher.address}/other")
    Asking(teacher).ask()
    monkeypatch.setenv("SHELFTALK_TEACHER_KEY", f"{KEY}\n")
    Asking(teacher).ask()
    without_key, with_key = teacher.received
    assert "authorization" not in without_key.headers and with_key.headers["authorization"] == f"Bearer {KEY}"
    assert "company-secret" not in str(teacher.received) and with_key.path == "/v1/chat/completions"


def test_a_local_teacher_is_not_reached_through_a_proxy(teacher, monkeypatch):
    with MockTeacher(lambda prompt: "proxied") as proxy:
        for name in ("no_proxy", "NO_PROXY"):
            monkeypatch.delenv(name, raising=False)
        monkeypatch.setenv("http_proxy", proxy.address)
        assert Asking(teacher).ask().stored["0"].text == "a thing"
    assert not proxy.received


def test_a_redirect_is_not_followed(teacher):
    with MockTeacher(lambda prompt: "elsewhere") as elsewhere, pytest.raises(InputError, match="redirects"):
        teacher.answer = lambda prompt: Response("", 307, {"Location": f"{elsewhere.url}/chat/completions"})
        Asking(teacher).ask()
    assert not elsewhere.received


@pytest.mark.parametrize(
    ("response", "kind", "words", "most_requests"),
    [
        (error(401, f"Incorrect key {KEY[:12]}***"), InputError, "refuses the key in SHELFTALK_TEACHER_KEY", 1),
        (error(404, f"no such model for {KEY}"), InputError, "check teacher.model", 1),
        (error(429, KEY, code="insufficient_quota"), OutageError, "quota", 1),
        (error(402), OutageError, "quota", 1),
        (error(429, headers={"Retry-After": "86400"}), OutageError, "pause of 1,440 minutes", 1),
        (error(429), OutageError, "stays at its rate limit", 8),
        (error(400, f"the prompt is too long, {KEY}"), InputError, "the prompt is too long", 4),
        (Response(f"<html>Log in, {KEY}</html>"), InputError, "no chat completion", 4),
        (error(500, KEY), OutageError, "does not answer", 12),
        (completion("Let me think", "length"), InputError, "raise teacher.longest_reply", 20),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_it_stops_early_and_never_quotes_the_key(teacher, monkeypatch, response, kind, words, most_requests):
    monkeypatch.setenv("SHELFTALK_TEACHER_KEY", KEY)
    teacher.answer = lambda prompt: response
    with pytest.raises(kind, match=words) as caught:
        Asking(teacher, concurrency=1).ask(100)
    assert len(teacher.received) <= most_requests
    assert KEY[:12] not in "".join(traceback.format_exception(caught.value))


def test_a_dead_server(teacher):
    with socket.socket() as not_listening, pytest.raises(OutageError, match="no connection"):
        not_listening.bind(("127.0.0.1", 0))
        _, port = not_listening.getsockname()
        Asking(teacher, url=f"http://127.0.0.1:{port}/v1").ask(100)


def test_a_silent_server(teacher):
    over = threading.Event()
    teacher.answer = lambda prompt: over.wait(PATIENCE) and "late"
    with pytest.raises(OutageError, match="does not answer"):
        Asking(teacher, timeout=0.01).ask(1)
    over.set()


def test_rejected_products_do_not_end_the_run(teacher):
    teacher.answer = lambda prompt: error(400, "filtered") if prompt in ["0", "1", "2", "3", "5"] else "fine"
    asking = Asking(teacher, concurrency=1).ask(7)
    assert sorted(asking.stored) == ["4", "6"] and len(asking.tally.failures) == 5


def test_a_passing_error_is_tried_again(teacher):
    teacher.answer = in_turn(error(503), error(429, headers={"Retry-After": "soon"}))
    assert Asking(teacher).ask().stored["0"].text == "fine"


def test_retry_after_is_waited_for(teacher):
    teacher.answer = in_turn(error(429, headers={"Retry-After": "0.2"}))
    Asking(teacher).ask()
    refused, repeated = teacher.received
    assert repeated.at - refused.at >= 0.2

    teacher.answer = in_turn(error(429, headers={"Retry-After": formatdate(time.time() + 86_400, usegmt=True)}))
    with pytest.raises(OutageError, match=r"pause of 1,4\d\d minutes"):
        Asking(teacher).ask()


def test_all_threads_keep_to_one_rate(teacher):
    before = time.monotonic()
    Asking(teacher, requests_per_minute=1_200).ask(6)
    assert max(each.at for each in teacher.received) - before >= 5 * 0.05


def test_replies_on_their_way_are_kept_after_a_stop(teacher):
    all_have_come = threading.Barrier(3)

    def answer(prompt):
        if prompt in ("1", "2", "3"):
            all_have_come.wait(PATIENCE)
        return "fine" if prompt in ("0", "2", "3") else error(402)

    teacher.answer = answer
    asking = Asking(teacher, concurrency=3)
    with pytest.raises(OutageError):
        asking.ask(100)
    assert sorted(asking.stored) == ["0", "2", "3"] and asking.tally.prompt_tokens == 300


def test_a_reasoning_model_gets_the_options_that_it_takes(teacher):
    teacher.answer = in_turn(
        error(400, "Unsupported parameter: 'max_tokens' is not supported with this model."),
        error(400, "Unsupported value: 'temperature' does not support 0 with this model."),
    )
    assert len(Asking(teacher, longest_reply=50).ask(2).stored) == 2
    first, *_, last = (each.body for each in teacher.received)
    assert (first["max_tokens"], first["temperature"]) == (50, 0)
    assert last.keys() == {"model", "messages", "max_completion_tokens"} and len(teacher.received) == 4


def test_the_shapes_of_a_reply(teacher, monkeypatch):
    monkeypatch.setenv("SHELFTALK_TEACHER_KEY", KEY)
    teacher.answer = in_turn(
        completion("a mug", usage=None),
        completion(None, refusal="No."),
        completion([{"type": "thinking", "thinking": []}, {"type": "text", "text": "a mug"}], usage="many"),
        completion(f"a\0 {KEY}", finish_reason=None),
    )
    asking = Asking(teacher, concurrency=1).ask(4)
    assert list(asking.stored.values()) == [
        Reply("a mug", "stop"),
        Reply("No.", "content_filter", 100, 7),
        Reply("a mug", "stop"),
        Reply("a\\u0000 [key]", "stop", 100, 7),
    ]
    assert asking.tally.describe()[-1] == "Tokens: 200 in, 14 out; the server did not count those of 2 replies"


def test_a_key_that_fits_no_header_is_not_quoted(teacher, monkeypatch):
    monkeypatch.setenv("SHELFTALK_TEACHER_KEY", f"{KEY}\nX: y")
    with pytest.raises(InputError, match="SHELFTALK_TEACHER_KEY") as caught:
        Asking(teacher).ask()
    assert KEY not in str(caught.value) and not teacher.received


@pytest.mark.parametrize(
    "setting", [f"key={KEY}", f"url=http://me:{KEY}@127.0.0.1/v1", f"url=http://127.0.0.1/v1?key={KEY}"]
)
def test_a_key_is_refused_as_a_setting(setting):
    with pytest.raises(InputError, match="SHELFTALK_TEACHER_KEY") as caught:
        load_config("quick", [f"teacher.{setting}"])
    assert KEY not in str(caught.value)
