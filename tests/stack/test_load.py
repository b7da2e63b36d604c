"""The real API under load, while the champion moves and the registry goes down."""

import threading
import time
from concurrent.futures import ThreadPoolExecutor
from itertools import count, groupby

import httpx

from shelftalk.lifecycle.gate.history import Champions
from shelftalk.lifecycle.review.champion_periods import Action
from shelftalk.tasks.voice.task import VOICE
from tests.helpers import PATIENCE, wait_for

CLIENTS, SECONDS, TOKEN = 32, 60, "a-token-for-this-test"


def test_no_request_fails_through_a_promotion_a_rollback_and_an_outage(office, sample):
    catalog = office.put("catalog.csv", sample[:100])
    office.run("laptop", "train", "voice", "--data", catalog, "--system=rules", "--system=ebert-pointer")
    champions, stop = Champions(VOICE, office.workspace), threading.Event()

    def crown(version):
        with champions.locked() as session:
            champions.record(session, Action.OVERRIDDEN, version, "ann", "a test")

    def ask(number):
        replies = []
        with httpx.Client(base_url=address, headers={"Authorization": f"Bearer {TOKEN}"}, timeout=60) as client:
            for amount in count(number * 100_000 + 2):
                reply = client.post("v1/voice", json={"id": amount, "title": f"Salsa, {amount} oz"})
                row = reply.raise_for_status().json()
                assert row["id"] == str(amount) and f"{amount} ounce" in row["voice_title"]
                replies.append(row["version"])
                if stop.is_set():
                    break
        return replies

    def hold(**wanted):
        def reached():
            health = httpx.get(f"{address}health", timeout=PATIENCE).json()
            return {"status": health["status"], "model": health["models"]["voice"]} == wanted

        wait_for(reached)
        time.sleep(SECONDS / 5)

    crown(1)
    with office.start("api", "serve", "--port=0", SHELFTALK_TOKEN=TOKEN) as api, ThreadPoolExecutor(CLIENTS) as pool:
        address = api.stdout.readline().split()[4]
        clients = [pool.submit(ask, number) for number in range(CLIENTS)]
        try:
            hold(status="ok", model="rules:1")
            crown(2)
            hold(status="ok", model="ebert-pointer:2")
            office.servers["database"].stop()
            hold(status="stale", model="ebert-pointer:2")
            office.servers["database"].start()
            hold(status="ok", model="ebert-pointer:2")
            office.run("laptop", "rollback", "voice")
            hold(status="ok", model="rules:1")
        finally:
            stop.set()
        versions = [client.result() for client in clients]
    assert all([version for version, _ in groupby(replies)] == [1, 2, 1] for replies in versions)
    print(f"{sum(map(len, versions)):,} requests")
