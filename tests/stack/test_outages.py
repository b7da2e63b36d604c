import pytest

from shelftalk.registry.client import Registry
from shelftalk.registry.tracking import Tracker
from shelftalk.tasks.voice.task import VOICE
from tests.helpers import PATIENCE, wait_for
from tests.stack.office import finish


@pytest.mark.parametrize("service", ["database", "S3"])
def test_an_outage_in_a_training_is_named_and_the_same_command_then_finishes(office, sample, service):
    train = ["train", "voice", "--data", office.put("catalog.csv", sample[:100]), "--system=rules", "--system=ptrnet"]
    train += ["--set", "systems.ptrnet.training={steps: 100, validate_every: 10}"]
    with office.start("laptop", *train) as command:
        wait_for(lambda: list(office.folder.glob("laptop/.shelftalk/checkpoints/ptrnet-*/*.safetensors")), pause=0.05)
        office.servers[service].stop()
        message = finish(command, 1, seconds=PATIENCE).splitlines()[-1]
    assert service in message and "run the command again" in message, message
    office.servers[service].start()

    printed = office.run("laptop", *train)
    assert "Reusing rules" in printed
    assert "going on from the checkpoint" in printed if service == "database" else "Training" not in printed
    registry = Registry(Tracker(office.workspace), VOICE)
    loaded = [registry.load(version) for version in registry.versions()]
    assert [model.name for model in loaded] == ["ptrnet:2", "rules:1"]
    assert all("14 ounce" in model.predict([{"title": "Salsa, 14 oz"}])[0]["voice_title"] for model in loaded)
