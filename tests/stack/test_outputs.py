"""Kept columns, SSML and feeds, written to a bucket from a cluster's titles."""

from xml.etree import ElementTree

from tests.helpers import free_ports
from tests.stack.test_dask import LOCAL, worker

EXPORT = [
    {"Handle": "kettle", "Title": "Nimbo K70 Kettle with Removable Filter and Lid", "Variant SKU": "007"},
    {"Handle": "tea", "Title": "Norvik Green Tea", "Variant SKU": "008"},
]


def test_generate_and_refresh_on_a_cluster(office):
    export = office.put("export.csv", EXPORT)
    [port] = free_ports(1)
    address = f"tcp://127.0.0.1:{port}"
    generate = ["generate", "voice", export, "-o", office.address("voice.csv"), "--model", "rules"]
    refresh = ["refresh", "--catalog", export, "-o", office.address("out"), "--set", "refresh.retrain=false"]
    with (
        office.python("scheduler", "-m", "dask", "scheduler", "--port", port, *LOCAL),
        worker(office, "worker", address),
    ):
        office.run("laptop", *generate, "--ssml", "--keep", "variant sku", "--max-words", 4, SHELFTALK_DASK=address)
        office.run("laptop", *refresh, "--set", "refresh.feed=xml", SHELFTALK_DASK=address)

    kettle, _ = office.rows("voice.csv")
    assert kettle["ssml"] == '<speak>a nimbo <say-as interpret-as="characters">k70</say-as> kettle</speak>'
    assert kettle["Variant SKU"] == "007"
    items = ElementTree.fromstring(office.get("out/merchant.xml")).iter("item")
    assert [[cell.text for cell in item] for item in items] == [[row["Variant SKU"], row["Title"]] for row in EXPORT]
