"""Descriptions to an eBERT encoder."""

import shutil
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any

from prefect import flow

from shelftalk.catalog.read import Source
from shelftalk.catalog.sides import Dataset
from shelftalk.errors import InputError
from shelftalk.files import code_version, digest, digest_files
from shelftalk.nn.encoder_files import check_encoder
from shelftalk.nn.run import Run
from shelftalk.pretraining.descriptions import MIN_DESCRIPTIONS, choose_descriptions
from shelftalk.progress import tell
from shelftalk.stages import Stage
from shelftalk.workspace import Workspace
from shelftalk_flows.config import DEFAULT, Config, Setup
from shelftalk_flows.context import Context, flow_run

_DEPENDS_ON = {"pretraining", "hardware", "seed"}


@dataclass(frozen=True)
class Encoder:
    identity: str
    named: str = ""  # a hub name or the user's folder
    stage: str = ""  # or else the stage that holds it, which every machine of a team can fetch

    def location(self, workspace: Workspace) -> str:
        if not self.stage:
            return self.named
        if not (stage := workspace.stages.finished(self.stage, self.identity)):
            raise RuntimeError("the encoder was deleted while it was in use: run the command again")
        return str(stage.folder)


def base_encoder(context: Context) -> Encoder:
    """A folder is known by what it holds, and a hub model by its name."""
    named = context.config.encoder
    check_encoder(named)
    if not Path(named).is_dir():
        return Encoder(named, named)
    if not context.cluster.address:
        return Encoder(digest_files(Path(named)), named)

    def copy(folder: Path) -> dict[str, Any]:
        shutil.copytree(named, folder, dirs_exist_ok=True)
        return {}

    context.workspace.stages.run("encoder", identity := digest_files(Path(named)), copy, share=True)
    return Encoder(identity, stage="encoder")


def pretrain(context: Context, file: str | None, dataset: Dataset | None) -> Encoder:
    """On the descriptions of `file`, or else on the data's own. Gives the base encoder when there is nothing to do."""
    config, base = context.config, base_encoder(context)
    texts = _descriptions(config, file, dataset) if config.pretraining.steps else []
    if len(texts) < MIN_DESCRIPTIONS:
        why = f"{len(texts) or 'no'} usable descriptions, and it needs {MIN_DESCRIPTIONS}"
        why = why if config.pretraining.steps else "pretraining.steps is 0"
        if dataset is None:
            raise InputError(f"cannot pretrain: {why}")
        tell(f"Skipping pretraining: {why}")
        context.parent.tag("pretrain", f"skipped: {why}")
        return base
    key = digest(texts, base.identity, config.model_dump(include=_DEPENDS_ON), code_version("nn", "pretraining"))
    origin = file or (dataset.data if dataset else "")
    _, result, reused = context.begin("pretrain", partial(_pretrain, texts, origin, base, key))()
    context.parent.tag("pretrain", result["run_id"])
    tell(
        f"{'Reusing eBERT' if reused else 'Pretrained eBERT'}: on held-out descriptions, "
        f"masked words {result['val_masked_word_accuracy']:.1%} right, "
        f"next sentence {result['val_next_sentence_accuracy']:.1%}"
    )
    return Encoder(key, stage="pretrain")


def _pretrain(texts: list[str], origin: str, base: Encoder, key: str, context: Context) -> Stage:
    config, stages = context.config, context.workspace.stages

    def work(folder: Path) -> dict[str, Any]:
        from shelftalk.pretraining.pretrain import pretrain as run_pretraining  # a reused stage needs no Lightning

        tell(f"Pretraining {config.encoder} on {len(texts):,} descriptions")
        with context.child("pretrain", key) as run:
            run.log_settings(config.model_dump(include={*_DEPENDS_ON, "encoder"}) | {"descriptions": len(texts)})
            run.log_data("descriptions", digest(texts), origin)
            with stages.checkpoint("pretrain", key) as checkpoint:
                how = Run(config.hardware, config.seed, run, checkpoint=checkpoint)
                metrics = run_pretraining(texts, base.location(context.workspace), config.pretraining, folder, how)
        return {"run_id": run.id, **metrics}

    return stages.run("pretrain", key, work, share=True)


def _descriptions(config: Config, file: str | None, dataset: Dataset | None) -> list[str]:
    sides = dataset.sides() if dataset else {}
    held_out = sides.get("val", []) + sides.get("test", [])
    if file is None:
        # The data's own descriptions are all of the data's products, so only the held-out ones can stay out.
        return choose_descriptions(sides["train"], keep_out=held_out)
    labelled = [row for row in sides.get("train", []) if row["voice_title"] or row["product_id"]]
    return choose_descriptions(Source(file, config, ["description"], strict=False), labelled + held_out)


@flow(name="pretrain")
def pretrain_flow(data: str, setup: Setup = DEFAULT) -> str:
    """Trains the encoder further on the descriptions in a file, and returns its folder."""
    with flow_run("pretrain", setup) as context:
        folder = pretrain(context, data, None).location(context.workspace)
        context.workspace.stages.keep(Path(folder))
        return folder
