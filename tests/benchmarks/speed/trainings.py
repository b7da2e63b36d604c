"""The models that are timed. Each is kept by its data and settings, so a second run trains nothing."""

import time
from dataclasses import replace

from shelftalk.common.progress import tell
from shelftalk.core.model import Model
from shelftalk.data.bundled import bundled_products
from shelftalk.data.read import Source
from shelftalk.data.rows import screened
from shelftalk.storage.files import digest, digest_files
from shelftalk.storage.stages import Stages
from shelftalk.tasks.table import TASKS
from shelftalk.tasks.voice.task import VOICE
from shelftalk.training.evaluation.report import evaluate_model
from shelftalk_flows.config import Config
from tests.helpers import groups, job


def read_examples(task, path):
    rows = screened(Source(path, Config(), table=task.table), task.table)
    return task.examples([row for row, unusable in rows if not unusable])


class Trainings:
    def __init__(self, task, folders, kept, config):
        """Each folder has a train.csv and a val.csv. Voice models learn from the bundled products too."""
        self.task = task
        self._stages = Stages(kept)
        files = {side: [folder / f"{side}.csv" for folder in folders] for side in ("train", "val")}
        train, val = ([row for file in each for row in read_examples(task, file)] for each in files.values())
        bundled = bundled_products(groups(train + val), config.bundled_products).train if task is VOICE else []
        precision = config.hardware.precision
        self._job = job(train, config.encoder, config.seed, precision, bundled, val)
        data = digest_files(*files["train"], *files["val"])
        self._key = digest(data, len(bundled), config.encoder, config.seed, precision)

    def ours(self, name, settings, checkpoint=None):
        """A stage whose folder is the model, and whose result has the seconds of training and the validation score."""

        def train(folder):
            started = time.perf_counter()
            system = self.task.system(name).fit(replace(self._job, checkpoint=checkpoint), settings)
            seconds = time.perf_counter() - started
            Model(self.task, name, system, settings, self._job.lexicon).save(folder)
            metrics = evaluate_model(Model.load(folder, TASKS), self._job.val).metrics
            return {"seconds": seconds, "val": metrics[self.task.metrics.main]}

        return self._run(name, settings.model_dump(), train)

    def full_and_served(self, name, settings):
        """A pointer without and with its student. They share a checkpoint, so the full network is trained once."""
        with self._stages.checkpoint(name, digest(self._key, settings.model_dump())) as checkpoint:
            full = self.ours(name, settings.model_copy(update={"student": None}), checkpoint)
            return full, self.ours(name, settings, checkpoint)

    def flan(self, epochs):
        def train(folder):
            from tests.benchmarks.speed import flan

            started = time.perf_counter()
            # The example adds the bundled products itself, so an epoch has them twice.
            flan.train(replace(self._job, train=[*self._job.train, *self._job.bundled]), epochs, folder)
            flan.convert(folder)
            return {"seconds": time.perf_counter() - started, "val_losses": self._job.logger["val_loss"]}

        return self._run("flan", epochs, train)

    def _run(self, name, settings, train):
        self._job.logger.clear()
        stage = self._stages.run(name, digest(self._key, settings), train)
        tell(f"{name}, {'kept' if stage.reused else 'new'}: {stage.result}")
        return stage
