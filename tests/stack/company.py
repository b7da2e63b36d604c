"""A company's own Prefect server, which has a password and knows nothing of Shelftalk, and its people's shells."""

import subprocess
import sys
from contextlib import contextmanager

from shelftalk_flows.runtime.services import running
from tests.helpers import free_ports, variables_for_a_command
from tests.patient_http import patient_client

PASSWORD = "ann:sesame"
_PREFECT = [sys.executable, "-m", "prefect"]


class Company:
    def __init__(self, folder, api):
        self.folder = folder
        self.api = api
        self.client = patient_client(base_url=api, auth=tuple(PASSWORD.split(":")))
        self.variables = {"PREFECT_API_URL": api, "PREFECT_API_AUTH_STRING": PASSWORD}

    def post(self, path, **body):
        return self.client.post(path, json=body).raise_for_status().json()

    def get(self, path):
        return self.client.get(path).raise_for_status().json()

    def deployments(self, shop):
        """By their names."""
        found = self.post("deployments/filter", deployments={"name": {"like_": f"{shop}-"}})
        return {each["name"]: each for each in found}

    def runs(self, deployment, *states):
        wanted = {"deployment_id": {"any_": [deployment["id"]]}, "state": {"type": {"any_": states}}}
        return self.post("flow_runs/filter", flow_runs=wanted, sort="EXPECTED_START_TIME_ASC")

    def log(self, run):
        lines = self.post("logs/filter", logs={"flow_run_id": {"any_": [run["id"]]}})
        return "\n".join(line["message"] for line in lines)

    def new_deployment(self, flow, name, **fields):
        return self.post("deployments/", flow_id=self.post("flows/", name=flow)["id"], name=name, **fields)

    def new_run(self, deployment, state):
        return self.post(f"deployments/{deployment['id']}/create_flow_run", state={"type": state})

    def state(self, run):
        return self.get(f"flow_runs/{run['id']}")["state_type"]

    def environment(self, **changes):
        """A change of None removes the variable. The home folder is not the developer's, which has their profiles."""
        home = self.folder / "home"
        home.mkdir(exist_ok=True)
        inherited = variables_for_a_command()
        variables = inherited | {"HOME": str(home)} | self.variables | changes
        return {name: value for name, value in variables.items() if value is not None}

    def python(self, *words, code=0, **changes):
        """Gives all that it printed."""
        command = [sys.executable, *map(str, words)]
        done = subprocess.run(command, env=self.environment(**changes), capture_output=True, text=True, timeout=900)
        printed = done.stdout + done.stderr
        assert (done.returncode, "Traceback" in printed) == (code, False), printed[-3000:]
        return printed

    def shelftalk(self, *words, **options):
        return self.python("-m", "shelftalk_flows", *words, **options)

    def start(self, name, command, **changes):
        return running(name, command, self.environment(**changes), self.folder / "logs")

    def worker(self, pool, **changes):
        """It runs each flow in a temporary folder."""
        command = [*_PREFECT, "worker", "start", "--pool", pool, "--type", "process", "--prefetch-seconds", "1"]
        return self.start("worker", command, PREFECT_WORKER_QUERY_SECONDS="2", **changes)


@contextmanager
def company_with_prefect(folder):
    [port] = free_ports(1)
    company = Company(folder, f"http://127.0.0.1:{port}/api")
    command = [*_PREFECT, "server", "start", "--host", "127.0.0.1", "--port", str(port), "--no-ui"]
    variables = {"PREFECT_SERVER_API_AUTH_STRING": PASSWORD, "PREFECT_HOME": str(folder / "server")}
    with company.start("prefect", command, **variables) as server, company.client:
        server.wait_for_port("127.0.0.1", port)
        yield company
