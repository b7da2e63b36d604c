"""What S3 is asked, and how its refusals are told. The server is a stand-in on loopback."""

import subprocess
import sys
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest

from shelftalk.common.errors import InputError, OutageError
from shelftalk.storage import s3_client
from shelftalk.storage.files import atomic_write
from shelftalk.storage.s3 import DeniedError, MissingError, S3Path

TABLE = S3Path("shop", "titles.csv")


class WriteOnly(BaseHTTPRequestHandler):
    """Takes uploads, and answers all else with the server's `refusal`."""

    protocol_version = "HTTP/1.1"

    def do_PUT(self):
        self.server.uploads[self.path] = self.rfile.read(int(self.headers["Content-Length"]))
        self.answer(200, "")

    def do_GET(self):
        status, code = self.server.refusal
        self.answer(status, f"<Error><Code>{code}</Code><Message>No.</Message></Error>")

    def do_HEAD(self):
        self.answer(self.server.refusal[0], "")

    do_DELETE = do_GET

    def answer(self, status, body):
        self.send_response(status)
        self.send_header("Content-Length", str(len(body)))
        self.send_header("Connection", "close")
        self.end_headers()
        self.wfile.write(body.encode())


@pytest.fixture
def server(monkeypatch):
    with ThreadingHTTPServer(("127.0.0.1", 0), WriteOnly) as server:
        server.uploads = {}
        server.refusal = (403, "AccessDenied")
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        monkeypatch.setenv("AWS_ENDPOINT_URL", f"http://127.0.0.1:{server.server_port}")
        monkeypatch.setenv("AWS_MAX_ATTEMPTS", "1")
        monkeypatch.setenv("no_proxy", "127.0.0.1")
        monkeypatch.setattr(s3_client, "_connect", s3_client._connect.__wrapped__)  # which reads the variables anew
        yield server
        server.shutdown()


def test_writing_needs_no_permission_to_read(server):
    TABLE.check_bucket()
    with atomic_write(TABLE) as draft:
        draft.write_text("title")
    assert server.uploads == {"/shop/titles.csv": b"title"}


def test_a_write_that_fails_uploads_nothing(server):
    with pytest.raises(InterruptedError), atomic_write(TABLE) as draft:
        draft.write_text("tit")
        raise InterruptedError
    assert not server.uploads


def test_a_denial_names_the_permission(server, tmp_path):
    with pytest.raises(DeniedError, match=r"titles\.csv: No\. The keys need the permission s3:ListBucket"):
        TABLE.exists()
    with pytest.raises(DeniedError, match="s3:DeleteObject"):
        TABLE.unlink()
    with pytest.raises(InputError, match="or the keys lack s3:GetObject"):
        TABLE.download(tmp_path / "copy")


@pytest.mark.parametrize(
    ("status", "code", "kind"),
    [(404, "NoSuchBucket", MissingError), (403, "InvalidAccessKeyId", InputError), (503, "SlowDown", OutageError)],
)
def test_other_refusals_are_told_from_a_denial(server, status, code, kind):
    server.refusal = (status, code)
    with pytest.raises(kind, match=r"s3://shop/titles\.csv") as raised:
        TABLE.check_bucket()
    assert raised.type is kind


def test_a_local_path_does_not_import_boto3():
    script = "import sys; from shelftalk.storage.s3 import locate; locate('a.csv'); print('botocore' in sys.modules)"
    assert subprocess.check_output([sys.executable, "-c", script], text=True) == "False\n"
