import math

from shelftalk.tasks.product.task import PRODUCT
from shelftalk.tasks.voice.task import VOICE
from shelftalk.training.challenger import best_system


def scores(rouge, facts, fallback=0.0):
    return {"val_rougeL": rouge, "val_facts_kept": facts, "val_fallback": fallback}


def test_voice_goes_by_the_mean_of_rouge_and_the_facts_kept():
    metrics = {"fluent": scores(0.9, 0.6), "balanced": scores(0.8, 0.9), "wordy": scores(0.6, 1.0)}
    assert best_system(VOICE, metrics) == "balanced"


def test_a_model_that_only_falls_back_does_not_beat_the_baseline():
    assert best_system(VOICE, {"model": scores(0.8, 0.9, fallback=1), "rules": scores(0.8, 0.9)}) == "rules"


def test_a_score_that_is_not_a_number_does_not_win():
    assert best_system(VOICE, {"broken": scores(math.nan, 0.9), "rules": scores(0.8, 0.9)}) == "rules"


def test_another_task_goes_by_its_main_metric_and_never_by_the_test_side():
    metrics = {"stack": {"val_sbleu": 50, "test_sbleu": 90}, "select": {"val_sbleu": 60, "test_sbleu": 10}}
    assert best_system(PRODUCT, metrics) == "select"


def test_a_lone_system_needs_no_scores():
    assert best_system(VOICE, {"rules": {}}) == "rules"
