"""A team's machines. Each command is a process of its own."""

import csv
import io
import os
import subprocess
import sys
from contextlib import contextmanager
from itertools import count

from shelftalk.storage.settings import Team
from shelftalk.storage.workspace import Workspace
from tests.helpers import PATIENCE, write_csv

_NUMBERS = count()


class Office:
    """A team with an empty database and bucket."""

    def __init__(self, servers, folder, encoder):
        self.servers, self.folder, self.name = servers, folder, f"team{next(_NUMBERS)}"
        self.team = Team(database=servers["database"].new_database(self.name), bucket=f"s3://shop/{self.name}/store")
        self.variables = {"SHELFTALK_DATABASE": self.team.database, "SHELFTALK_BUCKET": self.team.bucket}
        self.flags = ["--config", "smoke", "--set", f"encoder={encoder}"]
        self.workspace = Workspace.at(folder / "tester", self.team)

    def address(self, name):
        return f"s3://shop/{self.name}/{name}"

    def put(self, name, rows):
        self.servers["S3"].client.upload_file(str(write_csv(self.folder / "sent", rows)), "shop", f"{self.name}/{name}")
        return self.address(name)

    def get(self, name):
        client = self.servers["S3"].client
        try:
            return client.get_object(Bucket="shop", Key=f"{self.name}/{name}")["Body"].read().decode()
        except client.exceptions.NoSuchKey:
            return ""

    def rows(self, name):
        return list(csv.DictReader(io.StringIO(self.get(name))))

    def ask(self, statement):
        return self.servers["database"].ask(statement, self.name)

    @contextmanager
    def python(self, machine, *words, **variables):
        """A machine is a folder of its own."""
        (folder := self.folder / machine).mkdir(exist_ok=True)
        with (folder / "errors.log").open("w") as errors:
            command, variables = [sys.executable, *map(str, words)], os.environ | self.variables | variables
            process = subprocess.Popen(
                command, cwd=folder, env=variables, stdout=subprocess.PIPE, stderr=errors, text=True
            )
        process.errors = (folder / "errors.log").read_text
        with process:
            try:
                yield process
            finally:
                process.terminate()
                try:
                    process.wait(PATIENCE)
                finally:
                    process.kill()

    def start(self, machine, *words, **variables):
        return self.python(machine, "-m", "shelftalk_flows", *words, *self.flags, **variables)

    def run(self, machine, *words, **variables):
        with self.start(machine, *words, **variables) as process:
            return finish(process)


def finish(process, code=0, seconds=1500):
    printed = process.communicate(timeout=seconds)[0] + process.errors()
    assert (process.returncode, "Traceback" in printed) == (code, False), printed[-3000:]
    return printed
