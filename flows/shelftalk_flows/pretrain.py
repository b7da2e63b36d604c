"""Descriptions to an eBERT encoder."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any

from prefect import flow, task
from prefect.cache_policies import NO_CACHE

from shelftalk.catalog.read import Source
from shelftalk.catalog.sides import Dataset
from shelftalk.errors import InputError
from shelftalk.files import code_version, digest, digest_files
from shelftalk.nn.run import Run
from shelftalk.pretraining.descriptions import MIN_DESCRIPTIONS, choose_descriptions
from shelftalk.progress import tell
from shelftalk_flows.config import DEFAULT, Config, Setup
from shelftalk_flows.context import Context, flow_run


@dataclass(frozen=True)
class Encoder:
    location: str  # a hub name or a folder
    identity: str


def base_encoder(config: Config) -> Encoder:
    """A folder is known by what it holds, and a hub model by its name."""
    return Encoder(
        config.encoder, digest_files(Path(config.encoder)) if Path(config.encoder).is_dir() else config.encoder
    )


@task(cache_policy=NO_CACHE)
def pretrain(context: Context, file: str | None, dataset: Dataset | None) -> Encoder:
    """On the descriptions of `file`, or else on the data's own. Gives the base encoder when there is nothing to do."""
    config = context.config
    base = base_encoder(config)
    texts = _descriptions(config, file, dataset) if config.pretraining.steps else []
    if len(texts) < MIN_DESCRIPTIONS:
        why = f"{len(texts) or 'no'} usable descriptions, and it needs {MIN_DESCRIPTIONS}"
        why = why if config.pretraining.steps else "pretraining.steps is 0"
        if dataset is None:
            raise InputError(f"cannot pretrain: {why}")
        tell(f"Skipping pretraining: {why}")
        context.parent.tag("pretrain", f"skipped: {why}")
        return base
    settings = config.model_dump(include={"pretraining", "hardware", "seed"})
    key = digest(texts, base.identity, settings, code_version("nn", "pretraining"))

    def work(folder: Path) -> dict[str, Any]:
        from shelftalk.pretraining.pretrain import pretrain as run_pretraining  # a reused stage needs no Lightning

        tell(f"Pretraining {config.encoder} on {len(texts):,} descriptions")
        with context.child("pretrain") as run:
            run.log_settings({**settings, "encoder": config.encoder, "descriptions": len(texts)})
            run.log_data("descriptions", digest(texts), file or (dataset.data if dataset else ""))
            with context.workspace.checkpoint("pretrain", key) as checkpoint:
                how = Run(config.hardware, config.seed, run, checkpoint=checkpoint)
                metrics = run_pretraining(texts, base.location, config.pretraining, folder, how)
        return {"run_id": run.id, **metrics}

    stage = context.workspace.stage("pretrain", key, work)
    context.parent.tag("pretrain", stage.result["run_id"])
    tell(
        f"{'Reusing eBERT' if stage.reused else 'Pretrained eBERT'}: on held-out descriptions, "
        f"masked words {stage.result['val_masked_word_accuracy']:.1%} right, "
        f"next sentence {stage.result['val_next_sentence_accuracy']:.1%}"
    )
    return Encoder(str(stage.folder), key)


def _descriptions(config: Config, file: str | None, dataset: Dataset | None) -> list[str]:
    sides = dataset.sides() if dataset else {}
    held_out = sides.get("val", []) + sides.get("test", [])
    if file is None:
        # The data's own descriptions are all of the data's products, so only the held-out ones can stay out.
        return choose_descriptions(sides["train"], keep_out=held_out)
    labelled = [row for row in sides.get("train", []) if row["voice_title"] or row["product_id"]]
    return choose_descriptions(Source(file, config, ["description"], strict=False), labelled + held_out)


@flow(name="pretrain")
def pretrain_flow(data: str, setup: Setup = DEFAULT) -> Encoder:
    """Trains the encoder further on the descriptions in a file."""
    with flow_run("pretrain", setup) as context:
        encoder = pretrain(context, data, None)
        context.workspace.keep(Path(encoder.location))
        return encoder
