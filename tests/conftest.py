import contextlib
import csv
import gc
import os
import shutil
import sys
from functools import partial

import absl.logging
import pytest

import shelftalk  # noqa: F401  (turns telemetry off before any library is imported)
from shelftalk.data.bundled import bundled_products
from shelftalk.data.listings.synthetic import synthetic_listings
from shelftalk.data.rows import SAMPLE
from shelftalk.text.lexicon import default_lexicon
from shelftalk.text.reader import Reader
from tests.tiny_bert import save_tiny_bert

os.environ.update(
    AWS_EC2_METADATA_DISABLED="true", AWS_ACCESS_KEY_ID="test", AWS_SECRET_ACCESS_KEY="test", HF_HUB_OFFLINE="1"
)
# A developer's own store and servers stay out of reach.
for name in list(os.environ):
    if name.startswith(("SHELFTALK_", "PREFECT_API_", "PREFECT_HOME", "PG", "AWS_ENDPOINT", "AWS_PROFILE")) or name in (
        "MLFLOW_TRACKING_URI",
        "MLFLOW_S3_ENDPOINT_URL",
    ):
        del os.environ[name]
# When Prefect or uvicorn sets up logging, ROUGE's logger closes the stream that it holds, which would be pytest's.
absl.logging.get_absl_handler().python_handler.stream = sys.__stderr__


def pytest_collection_finish():
    """Each training ends with a garbage collection, which would walk every imported library for most of a second."""
    gc.collect()
    gc.freeze()


# The default workspace is ./.shelftalk, and `make run` fills the checkout's. So nothing runs in the checkout.
@pytest.fixture(scope="session", autouse=True)
def fixtures_run_outside_the_checkout(tmp_path_factory):
    with contextlib.chdir(tmp_path_factory.mktemp("fixtures")):
        yield


@pytest.fixture(autouse=True)
def each_test_runs_in_its_own_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture(scope="session")
def sample():
    with SAMPLE.open(encoding="utf-8") as file:
        return [row | {"true_brand": ""} for row in csv.DictReader(file)]


@pytest.fixture(scope="session")
def offers(sample):
    """Synthetic listings of 150 products."""
    return synthetic_listings(sample, 150, seed=0)


@pytest.fixture(scope="session")
def lexicon():
    return default_lexicon()


@pytest.fixture(scope="session")
def reader(lexicon):
    return Reader(lexicon)


@pytest.fixture(scope="session")
def tiny_bert(tmp_path_factory, sample):
    return save_tiny_bert(tmp_path_factory.mktemp("bert"), sample)


@pytest.fixture
def quick_reports(monkeypatch):
    """For tests that train again and again. It leaves out two things that take seconds and that they do not look at."""
    monkeypatch.setattr("shelftalk.training.challenger.plot", lambda *_: None)
    monkeypatch.setattr("shelftalk.registry.tracking.Run.log_figure", lambda *_: None)
    # A shop with few labels has two versions compared on the bundled products. Here those are 32, not hundreds.
    monkeypatch.setattr("shelftalk.training.comparison.bundled_products", partial(bundled_products, most=32))


@pytest.fixture(scope="module")
def browser():
    from playwright.sync_api import sync_playwright

    if not (chromium := shutil.which("chromium")):
        pytest.skip("needs chromium on the PATH")
    # No host but this machine resolves.
    offline = ["--disable-quic", "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1, EXCLUDE localhost"]
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium, args=offline)
