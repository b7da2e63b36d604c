import pytest

from shelftalk.common.errors import InputError
from shelftalk.tasks.table import TASKS
from shelftalk.tasks.voice.task import VOICE
from shelftalk_flows.config import PROFILES, load_config


@pytest.mark.parametrize("profile", ["quick", "cpu", "paper", "smoke"])
def test_every_profile_is_valid_for_every_system(profile):
    assert profile in PROFILES
    for task in TASKS.values():
        assert set(load_config(profile).chosen_systems(task)) <= set(task.systems)
        for name in task.systems:
            assert isinstance(load_config(profile).system_settings(task, name), task.system(name).settings_type)


def test_set_goes_over_a_file_which_goes_over_the_profile_it_extends(tmp_path):
    (tmp_path / "mine.yaml").write_text("extends: paper\nseed: 1\npretraining: {steps: 7}")
    changes = ["seed=2", "columns.id=007", "systems.ebert.decoder.layers=3", "train.voice=[rules]"]
    config = load_config(str(tmp_path / "mine.yaml"), changes)
    assert (config.seed, config.pretraining.steps, config.columns) == (2, 7, {"id": "007"})
    assert config.chosen_systems(VOICE) == ["rules"]
    decoder = config.system_settings(VOICE, "ebert").decoder
    assert (decoder.layers, decoder.width) == (3, 768)


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ("pretraining.stpes=3", "nearest is 'steps'"),
        ("colums.id=x", "nearest is 'columns'"),
        ("columns.titel=x", "nearest is 'title'"),
        ("systems.ebrt.search.beam=1", "nearest is 'ebert'"),
        ("systems.ebert.search.baem=1", "systems.ebert.search: unknown key 'baem'; the nearest is 'beam'"),
        ("systems.ebert.decoder.heads=7", "multiple of heads"),
        ("split.val=0.95", "under 1"),
        ("seed=many", "setting seed"),
        ("seed", "key=value"),
        ("train.voice=[rules", "not a YAML list"),
    ],
)
def test_a_wrong_setting_names_its_fault(change, cause):
    with pytest.raises(InputError, match=cause):
        load_config("cpu", [change])
