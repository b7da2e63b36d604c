from shelftalk.data.snapshot import take_snapshot
from shelftalk.data.split import Split
from shelftalk.lifecycle.refresh.title_column import count_kept_titles
from shelftalk.tasks.voice.task import VOICE


def test_options_that_a_new_reader_adds_change_no_title(tmp_path):
    exports = ([{"id": "1", "title": title}] for title in ("Green Tea", "Green Tea -- Mint"))
    before, now = (take_snapshot(rows, Split(), tmp_path).path for rows in exports)
    assert count_kept_titles(VOICE, before, now, same_reader=False) == 1
    assert count_kept_titles(VOICE, before, now, same_reader=True) == 0
