"""The stage that trains the encoder further on descriptions, which makes it an eBERT."""

from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any

from shelftalk.common.errors import InputError
from shelftalk.common.progress import tell
from shelftalk.data.dataset import Dataset
from shelftalk.nn.training.setup import TrainingSetup
from shelftalk.storage.files import digest
from shelftalk.training.context import RunContext
from shelftalk.training.encoders import Encoder
from shelftalk.training.keys import pretraining_code
from shelftalk.training.pretraining.descriptions import MIN_DESCRIPTIONS
from shelftalk.training.pretraining.leakage import descriptions_to_learn
from shelftalk.training.runner import Runner

_DEPENDS_ON = {"pretraining", "hardware", "seed"}
_ACCURACIES = {"masked_word_accuracy": "masked words", "next_sentence_accuracy": "next sentence"}


@dataclass(frozen=True)
class Pretrained(Encoder):
    run_id: str = ""
    summary: str = ""  # for people


def pretrain(runner: Runner, base: Encoder, file: str | None, dataset: Dataset | None) -> Encoder:
    """On the descriptions of `file`, or else on the dataset's own. Gives `base` when there is nothing to do."""
    context = runner.context
    steps = context.settings.pretraining.steps
    texts = descriptions_to_learn(file, dataset, context.settings) if steps else []
    if len(texts) < MIN_DESCRIPTIONS:
        too_few = f"{len(texts) or 'no'} usable {_kind_of_text(context)}, and it needs {MIN_DESCRIPTIONS}"
        why = too_few if steps else "pretraining.steps is 0"
        if dataset is None:
            raise InputError(f"cannot pretrain: {why}")
        tell(f"Skipping pretraining: {why}")
        context.run.tag("pretrain", f"skipped: {why}")
        return base
    ebert = runner.submit("pretrain", pretrain_encoder, base, texts, file or dataset).result()
    context.run.tag("pretrain", ebert.run_id)
    tell(ebert.summary)
    return ebert


def _kind_of_text(context: RunContext) -> str:
    return "descriptions and titles" if context.settings.pretraining.titles else "descriptions"


def pretrain_encoder(context: RunContext, base: Encoder, texts: list[str], origin: Dataset | str | None) -> Pretrained:
    key = digest(texts, base.identity, context.settings.model_dump(include=_DEPENDS_ON), pretraining_code())
    source = origin.data if isinstance(origin, Dataset) else str(origin)
    stage = context.workspace.stages.run(
        "pretrain", key, partial(_train, context, base, texts, source, key), share=True
    )
    summary = f"{'Reusing eBERT' if stage.reused else 'Pretrained eBERT'}: {_accuracies(stage.result)}"
    return Pretrained(key, stage="pretrain", run_id=stage.result["run_id"], summary=summary)


def _accuracies(metrics: dict[str, Any]) -> str:
    changes = [
        f"{name} from {metrics[f'before_{metric}']:.1%} to {metrics[f'val_{metric}']:.1%} right"
        for metric, name in _ACCURACIES.items()
        if f"val_{metric}" in metrics
    ]
    return f"on held-out text, {', '.join(changes)}"


def _train(context: RunContext, base: Encoder, texts: list[str], source: str, key: str, folder: Path) -> dict[str, Any]:
    from shelftalk.training.pretraining.phases import train_encoder  # Lightning takes seconds to import

    settings = context.settings
    tell(f"Pretraining {settings.encoder} on {len(texts):,} {_kind_of_text(context)}")
    with context.child_run("pretrain", key) as run, context.workspace.stages.checkpoint("pretrain", key) as checkpoint:
        run.log_settings(settings.model_dump(include={*_DEPENDS_ON, "encoder"}) | {"descriptions": len(texts)})
        run.log_data("descriptions", digest(texts), source)
        setup = TrainingSetup(settings.hardware, settings.seed, run, checkpoint=checkpoint)
        metrics = train_encoder(texts, base.location(context.workspace), settings.pretraining, folder, setup)
    return {"run_id": run.id, **metrics}
