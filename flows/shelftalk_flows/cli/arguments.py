"""Commands and flags. Each command is the function of its name in its group's module."""

from argparse import ArgumentParser
from collections.abc import Callable
from functools import partial
from typing import Any

_REF = "champion, challenger, a version number or a system's name"
_PORT = 8765

Command = Callable[..., ArgumentParser]


def make_parser() -> ArgumentParser:
    parser = ArgumentParser("shelftalk", description="Write spoken titles and product titles, and judge titles.")
    commands = parser.add_subparsers(required=True, metavar="COMMAND")
    _training(partial(_command, commands, "training", ""))
    _evaluating(partial(_command, commands, "evaluating", ""))
    _using(partial(_command, commands, "using", ""))
    summary = "have people rate a model's titles"
    review = commands.add_parser("review", help=summary, description=summary, allow_abbrev=False)
    _reviewing(partial(_command, review.add_subparsers(required=True, metavar="COMMAND"), "reviewing", "review_"))
    _pinning(partial(_command, commands, "pinning", ""))
    _promoting(partial(_command, commands, "promoting", ""))
    _operating(partial(_command, commands, "operating", ""))
    return parser


def _command(commands: Any, module: str, prefix: str, name: str, summary: str, *, takes_task: bool = False) -> Any:
    # No abbreviations: a flag added later must not break a script that shortened another.
    sub = commands.add_parser(name, help=summary, description=summary, allow_abbrev=False)
    sub.set_defaults(module=module, function=prefix + name)
    if takes_task:
        sub.add_argument("task", metavar="TASK", help="voice, product or quality")
    shared = sub.add_argument_group("for every command")
    shared.add_argument("--config", default="quick", metavar="NAME|FILE", help="quick, cpu, paper, smoke or a file")
    shared.add_argument("--set", action="append", default=[], metavar="KEY=VALUE", help="change one setting")
    shared.add_argument("--workspace", metavar="DIR", help="default: $SHELFTALK_WORKSPACE, or ./.shelftalk")
    return sub


def _training(command: Command) -> None:
    run = command("run", "ingest, pretrain, train, evaluate and register")
    run.add_argument("--catalog", metavar="FILE", help="for voice titles; with neither file, the synthetic sample")
    run.add_argument("--listings", metavar="FILE", help="for product titles and title quality")

    ingest = command("ingest", "store a file as a snapshot")
    ingest.add_argument("file", metavar="FILE")
    ingest.add_argument("--listings", action="store_true", help="it holds sellers' listings, not a catalog")

    pretrain = command("pretrain", "train the encoder further on product descriptions")
    pretrain.add_argument("--data", required=True, metavar="FILE", help="with a description column")

    train = command("train", "train systems and register the best as the challenger", takes_task=True)
    train.add_argument("--data", required=True, metavar="FILE", help="with labels: voice_title, product_title or good")
    train.add_argument("--val", metavar="FILE", help="default: a part of --data")
    train.add_argument("--test", metavar="FILE", help="scored, but it chooses nothing")
    train.add_argument("--descriptions", metavar="FILE", help="to pretrain on; default: those in --data")
    train.add_argument("--system", action="append", default=[], metavar="NAME", help="default: the profile's")

    search = command("search", "find the best settings of quality systems")
    search.add_argument("--data", required=True, metavar="FILE", help="listings with a good column")
    search.add_argument("--val", metavar="FILE", help="default: a part of --data")
    search.add_argument("--system", action="append", default=[], metavar="NAME", help="default: the profile's")


def _evaluating(command: Command) -> None:
    evaluate = command("evaluate", "score a model, or a file of predictions, on labelled rows", takes_task=True)
    evaluate.add_argument("--data", required=True, metavar="FILE")
    evaluate.add_argument("--model", metavar="REF", help=f"{_REF}; default: champion")
    evaluate.add_argument("--predictions", metavar="FILE", help="written elsewhere, with the id and the label column")
    evaluate.add_argument("--json", action="store_true", help="print only the metrics, as one JSON object")


def _using(command: Command) -> None:
    generate = command("generate", "write a title for every product of a file", takes_task=True)
    check = command("check", "judge every title of a catalog or of listings")
    for sub in (generate, check):
        sub.add_argument("input", metavar="INPUT")
        sub.add_argument("-o", "--output", required=True, metavar="OUT", help="a .csv, .tsv, .jsonl or .parquet file")
        sub.add_argument("--model", default="champion", metavar="REF", help=_REF)
    check.add_argument("--precision", type=float, metavar="SHARE", help="of the titles called good, such as 0.95")

    say = command("say", "write one spoken title")
    say.add_argument("title", metavar="TITLE")
    for field in ("brand", "container", "size"):
        say.add_argument(f"--{field}", default="")
    say.add_argument("--model", metavar="REF", help=f"{_REF}; default: the best there is")


def _operating(command: Command) -> None:
    refresh = command("refresh", "write titles for what has changed, and retrain if there is a reason")
    refresh.add_argument("--catalog", metavar="FILE", help="default: the setting refresh.catalog")
    refresh.add_argument("--listings", metavar="FILE", help="default: the setting refresh.listings")
    refresh.add_argument("-o", "--output", metavar="DIR", help="default: the setting refresh.output")
    refresh.add_argument("--accept", action="store_true", help="publish an export that was held back, this once")

    up = command("up", "run MLflow, Prefect with the schedule, and the review page")
    up.add_argument("--host", default="127.0.0.1", help="off loopback, Prefect needs a password (default: %(default)s)")

    serve = command("serve", "serve the HTTP API for all three tasks")
    serve.add_argument("--host", default="127.0.0.1", help="off loopback, set SHELFTALK_TOKEN (default: %(default)s)")
    serve.add_argument("--port", type=int, default=8000, help="default: %(default)s")
    serve.add_argument("--model", default="champion", metavar="REF", help=_REF)


def _reviewing(command: Command) -> None:
    start = command("open", "draw a round of titles, or show the one that is being rated", takes_task=True)
    start.add_argument("--model", metavar="REF", help=f"{_REF}; default: challenger")
    start.add_argument("--data", metavar="FILE", help="a catalog to draw from; default: the model's own")
    start.add_argument("--trial", action="store_true", help="a short round for one rater; it promotes provisionally")
    start.add_argument("--replace", action="store_true", help="close the open round without a verdict")

    serve = command("serve", "serve the page for raters")
    serve.add_argument("--host", default="127.0.0.1", help="off loopback, raters need links (default: %(default)s)")
    serve.add_argument("--port", type=int, default=_PORT, help="default: %(default)s")
    serve.add_argument("--links-only", action="store_true", help="require links on loopback too, as behind a proxy")

    invite = command("invite", "print a rater's personal link")
    invite.add_argument("name", metavar="NAME")
    invite.add_argument("--url", default=f"http://127.0.0.1:{_PORT}", help="where raters reach the page")

    export = command("export", "write the round as one blind sheet for every rater", takes_task=True)
    export.add_argument("-o", "--output", required=True, metavar="FILE", help="a .csv, .tsv, .jsonl or .parquet file")

    filled = command("import", "add one rater's filled sheet to their scores", takes_task=True)
    filled.add_argument("file", metavar="FILE")
    filled.add_argument("--rater", required=True, metavar="NAME")
    filled.add_argument("--replace", action="store_true", help="also remove their scores that the sheet lacks")
    filled.add_argument("--not-a-copy", action="store_true", help="they rated alone, though another sheet is the same")

    unpin = command("unpin", "stop serving a product's pin, and dismiss its waiting corrections", takes_task=True)
    unpin.add_argument("id", metavar="PRODUCT_ID")


def _pinning(command: Command) -> None:
    pin = command("pin", "serve your own title for one product, from now on", takes_task=True)
    pin.add_argument("file", metavar="FILE", help="a catalog or listings that hold the product")
    pin.add_argument("id", metavar="ID", help="its id, or its product_id in listings")
    pin.add_argument("title", metavar="TITLE")
    pin.add_argument("--by", required=True, metavar="NAME", help="recorded with the pin")
    pin.add_argument("--force", metavar="REASON", help="pin it although it fails the fact check")


def _promoting(command: Command) -> None:
    promote = command("promote", "judge the open round, and promote its model if it passes", takes_task=True)
    promote.add_argument("--override", metavar="REASON", help="promote whatever the gate says; needs --by")
    promote.add_argument("--by", metavar="NAME", help="for the history; default: your user name")
    promote.add_argument("--model", metavar="REF", help="what --override promotes; default: the model in review")

    rollback = command("rollback", "restore the champion before this one", takes_task=True)
    rollback.add_argument("--by", metavar="NAME", help="for the history; default: your user name")
    rollback.add_argument("--reason", default="", help="for the history")

    command("status", "show versions, the open round and the history").add_argument("--json", action="store_true")
