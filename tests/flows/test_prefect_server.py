"""The guard in front of Prefect, and the hosts that are kept from a proxy. test_up.py has the real server."""

import os
from urllib.request import proxy_bypass_environment

import pytest
from fastapi import FastAPI, WebSocket
from fastapi.testclient import TestClient
from starlette.websockets import WebSocketDisconnect

from shelftalk_flows.runtime.prefect_server import PrefectGuard
from shelftalk_flows.runtime.proxy import bypass_proxy

OWN = "127.0.0.1:4200"


def client(has_password=False):
    app = FastAPI()
    app.add_api_route("/", lambda: "answered", methods=["GET", "POST"])

    @app.websocket("/")
    async def events(socket: WebSocket):
        await socket.accept()
        await socket.close()

    return TestClient(PrefectGuard(app, has_password), f"http://{OWN}")


def opens_a_websocket(client, headers):
    try:
        with client.websocket_connect(f"ws://{OWN}/", headers=dict(headers)):
            return True
    except WebSocketDisconnect:
        return False


@pytest.mark.parametrize(
    ("headers", "without_password", "with_password"),
    [
        ({}, True, True),
        ({"origin": f"http://{OWN}"}, True, True),
        ({"host": "LocalHost:9000"}, True, True),  # a forwarded port
        ({"host": "[::1]:4200"}, True, True),
        ({"host": "shop.example:4200", "origin": "http://shop.example:4200"}, False, True),
        ({"host": "127.0.0.1.shop.example"}, False, True),
        ({"host": "odd{name.shop.example:4200"}, False, True),
        ({"x-forwarded-for": "192.0.2.1"}, False, True),
        ({"origin": "http://shop.example"}, False, False),
        ({"origin": "http://127.0.0.1:5000"}, False, False),
        ({"origin": "null"}, False, False),
        ({"sec-fetch-site": "cross-site"}, False, False),
    ],
)
def test_who_gets_past_the_guard(headers, without_password, with_password):
    for guarded, allowed in ((client(), without_password), (client(has_password=True), with_password)):
        assert guarded.post("/", headers=headers).status_code == (200 if allowed else 403)
        assert opens_a_websocket(guarded, headers) == allowed


@pytest.mark.parametrize(
    ("method", "shown_as", "status"), [("GET", "document", 200), ("GET", "iframe", 403), ("POST", "document", 403)]
)
def test_another_site_may_only_link_to_the_ui(method, shown_as, status):
    headers = {"sec-fetch-site": "cross-site", "sec-fetch-dest": shown_as}
    assert client().request(method, "/", headers=headers).status_code == status


@pytest.mark.parametrize("proxy", ["HTTP_PROXY", "http_proxy", "HTTPS_PROXY", "ALL_PROXY", "all_proxy"])
@pytest.mark.parametrize(
    ("own", "direct"),
    [
        ({}, {"127.0.0.1"}),
        ({"NO_PROXY": "wiki.example, .corp.example"}, {"127.0.0.1", "wiki.example"}),
        ({"no_proxy": "wiki.example"}, {"127.0.0.1", "wiki.example"}),
        ({"no_proxy": "wiki.example", "NO_PROXY": "hub.example"}, {"127.0.0.1", "wiki.example"}),
        ({"NO_PROXY": "*"}, {"127.0.0.1", "wiki.example", "hub.example"}),
    ],
)
def test_our_server_joins_the_users_own_exceptions_to_a_proxy(monkeypatch, proxy, own, direct):
    monkeypatch.setattr(os, "environ", {proxy: "http://127.0.0.1:9", **own})
    bypass_proxy("127.0.0.1")
    assert set(filter(proxy_bypass_environment, ["127.0.0.1", "wiki.example", "hub.example"])) == direct


def test_without_a_proxy_the_environment_stays_as_it_is(monkeypatch):
    monkeypatch.setattr(os, "environ", {})
    bypass_proxy("127.0.0.1")
    assert not os.environ
