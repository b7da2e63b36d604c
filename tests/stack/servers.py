"""Real PostgreSQL, PgBouncer and SeaweedFS on loopback, which a test can stop and start again."""

import json
import os
import secrets
import shutil
import signal
import socket
import subprocess
from contextlib import suppress
from pathlib import Path
from urllib.parse import urlsplit

import boto3
import psycopg2
from botocore.config import Config
from botocore.exceptions import BotoCoreError, ClientError

from tests.helpers import free_ports, wait_for


def tool(name):
    return str(Path(os.environ["STACK_TOOLS"], "bin", name))


class Server:
    """A subclass has a `command`, and says whether it `answers`."""

    stop_signal, options = signal.SIGKILL, {}

    def __init__(self, folder):
        self.folder, self.process = folder, None

    def start(self):
        if self.process:
            return
        log = self.folder / "log"
        with log.open("a") as file:
            self.process = subprocess.Popen(self.command, cwd=self.folder, stdout=file, stderr=file, **self.options)
        wait_for(lambda: self.process.poll() is not None or self.answers())
        assert self.process.poll() is None, log.read_text()[-2000:]

    def stop(self):
        if self.process:
            self.process.send_signal(self.stop_signal)
            self.process.wait()
            self.process = None


class Postgres(Server):
    stop_signal = signal.SIGQUIT  # like a crash, but its children end too

    def __init__(self, folder):
        super().__init__(folder)
        [self.port], password = free_ports(1), secrets.token_hex()
        self.variables = {"PGPASSWORD": password}
        (folder / "password").write_text(password)
        if os.geteuid() == 0:  # which PostgreSQL refuses
            self.options = {"user": "nobody"}
            shutil.chown(folder, "nobody")
        create = [tool("initdb"), "-D", "data", "-U", "admin", "--pwfile=password", "-A", "scram-sha-256", "-E", "UTF8"]
        subprocess.run([*create, "--no-locale"], cwd=folder, check=True, stdout=subprocess.DEVNULL, **self.options)
        self.command = [tool("postgres"), "-D", "data", "-h", "127.0.0.1", "-p", str(self.port), "-k", ""]

    def ask(self, statement, database="postgres"):
        connection = psycopg2.connect(host="127.0.0.1", port=self.port, user="admin", dbname=database)
        try:
            connection.autocommit = True
            (cursor := connection.cursor()).execute(statement)
            return cursor.fetchall() if cursor.description else []
        finally:
            connection.close()

    def answers(self):
        with suppress(psycopg2.OperationalError):
            return self.ask("SELECT 1")

    def new_database(self, name):
        """Its owner is no superuser, as on a managed server."""
        self.ask(f"CREATE USER {name} PASSWORD '{self.variables['PGPASSWORD']}'")
        self.ask(f"CREATE DATABASE {name} OWNER {name}")
        return f"postgresql://{name}@127.0.0.1:{self.port}/{name}"


class PgBouncer(Server):
    """Before one database, and with its default settings but for these."""

    def __init__(self, folder, database, **settings):
        super().__init__(folder)
        [self.port], url = free_ports(1), urlsplit(database)
        self.url = f"postgresql://{url.username}@127.0.0.1:{self.port}{url.path}"
        (folder / "users.txt").write_text(f'"{url.username}" "{os.environ["PGPASSWORD"]}"\n')
        settings |= {"listen_addr": "127.0.0.1", "listen_port": self.port, "unix_socket_dir": ""}
        settings |= {"auth_type": "scram-sha-256", "auth_file": "users.txt"}
        lines = ["[databases]", f"* = host=127.0.0.1 port={url.port}", "[pgbouncer]"]
        lines += [f"{name} = {value}" for name, value in settings.items()]
        (folder / "pgbouncer.ini").write_text("\n".join(lines) + "\n")
        if os.geteuid() == 0:  # which it refuses
            self.options = {"user": "nobody"}
            shutil.chown(folder, "nobody")
        self.command = [shutil.which("pgbouncer") or "/usr/sbin/pgbouncer", "pgbouncer.ini"]

    def answers(self):
        with suppress(OSError), socket.create_connection(("127.0.0.1", self.port)):
            return True


class Seaweed(Server):
    def __init__(self, folder):
        super().__init__(folder)
        names = [f"{part}.port{kind}" for part in ("s3", "master", "volume", "filer") for kind in ("", ".grpc")]
        ports, key = dict(zip(names, free_ports(len(names)), strict=True)), secrets.token_hex(16)
        self.port = ports["s3.port"]
        self.variables = {
            "AWS_ENDPOINT_URL": f"http://127.0.0.1:{self.port}",
            "AWS_ACCESS_KEY_ID": "shop",
            "AWS_SECRET_ACCESS_KEY": key,
            "AWS_DEFAULT_REGION": "us-east-1",
        }
        users = {"shop": ["Admin"], "reader": ["Read", "List"], "writer": ["Write"]}
        identities = [
            {"name": name, "credentials": [{"accessKey": name, "secretKey": key}], "actions": actions}
            for name, actions in users.items()
        ]
        (folder / "s3.json").write_text(json.dumps({"identities": identities}))
        flags = {"dir": ".", "ip": "127.0.0.1", "ip.bind": "127.0.0.1", "master.telemetry": "false", **ports}
        flags |= {"master.volumeSizeLimitMB": 64, "volume.max": 100, "s3.port.iceberg": 0, "s3.config": "s3.json"}
        self.command = [tool("weed"), "server", "-s3", *(f"-{name}={value}" for name, value in flags.items())]

    @property
    def client(self):
        return boto3.client("s3", config=Config(retries={"total_max_attempts": 1}))

    def answers(self):
        with suppress(OSError, BotoCoreError, ClientError), socket.create_connection(("127.0.0.1", self.port)):
            if not self.client.list_buckets().get("Buckets"):
                self.client.create_bucket(Bucket="shop")
            return self.client.put_object(Bucket="shop", Key="ready", Body=b"x" * 10_000)
