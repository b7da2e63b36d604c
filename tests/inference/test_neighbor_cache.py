from dataclasses import replace
from functools import wraps

from shelftalk.core.model import Model
from shelftalk.inference.neighbor_cache import with_neighbor_cache
from shelftalk.tasks.voice.systems.rules.system import Rules
from shelftalk.tasks.voice.task import VOICE


def products(name, *last_parts):
    return [{"title": f"{name} - {part}"} for part in last_parts]


KETTLES = products("Nimbo Steel Kettle", "Classic Design", "Modern Design", "Rustic Look")
HOSES = products("Ferrum Garden Hose", "Travel Edition", "Winter Edition")


def drop_last_parts(monkeypatch):
    """`rules` then gives all the products of one name the same title."""
    predict = Rules.predict

    def of_the_names(self, rows):
        return predict(self, [row | {"title": row["title"].partition(" - ")[0]} for row in rows])

    monkeypatch.setattr(Rules, "predict", of_the_names)


def test_only_a_group_whose_members_or_code_changed_is_repaired_again(tmp_path, lexicon, monkeypatch):
    drop_last_parts(monkeypatch)
    plain = Model.untrained(VOICE, "rules", lexicon)

    def sizes_of_repaired_groups(rows):
        sizes = []

        @wraps(VOICE.tell_apart)
        def counting(group, *rest):
            sizes.append(len(group))
            return VOICE.tell_apart(group, *rest)

        with with_neighbor_cache(replace(plain, task=replace(VOICE, tell_apart=counting)), tmp_path) as model:
            assert model.predict(rows) == plain.predict(rows)
        return sorted(sizes)

    assert sizes_of_repaired_groups(KETTLES + HOSES) == [2, 3]
    assert sizes_of_repaired_groups((KETTLES + HOSES)[::-1]) == []
    assert sizes_of_repaired_groups(KETTLES[:2] + HOSES) == [2]
    assert sum(len(file.read_text().splitlines()) for file in tmp_path.iterdir()) == 4  # the old group is gone

    monkeypatch.setattr("shelftalk.inference.neighbor_cache.code_digest", lambda _: "an upgrade")
    assert sizes_of_repaired_groups(KETTLES[:2] + HOSES) == [2, 2]
