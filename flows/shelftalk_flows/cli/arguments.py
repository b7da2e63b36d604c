"""Commands and flags. A command is the function of its name, in the module of `commands/` that is given here."""

from argparse import ArgumentParser

_REF = "champion, challenger, a version number or a system's name"
_REF_OR_FOLDER = "champion, challenger, a version number, a system's name or an exported folder"
_REVIEW_PORT = 8765


class _Commands:
    """The commands under one name: `shelftalk`, or `shelftalk review`."""

    def __init__(self, parser: ArgumentParser, function_prefix: str = "") -> None:
        self._parsers = parser.add_subparsers(required=True, metavar="COMMAND")
        self._function_prefix = function_prefix

    def add(
        self, name: str, summary: str, *, module: str, takes_task: bool = False, only_reads: bool = False
    ) -> ArgumentParser:
        """Unless a command `only_reads` the workspace, the workspace's index is brought up to date after it."""
        parser = self._add_parser(name, summary)
        parser.set_defaults(module=module, function=self._function_prefix + name, only_reads=only_reads)
        if takes_task:
            parser.add_argument("task", metavar="TASK", help="voice, product or quality")
        shared = parser.add_argument_group("for every command")
        shared.add_argument("--config", default="quick", metavar="NAME|FILE", help="quick, cpu, paper, smoke or a file")
        shared.add_argument("--set", action="append", default=[], metavar="KEY=VALUE", help="change one setting")
        shared.add_argument("--workspace", metavar="DIR", help="default: $SHELFTALK_WORKSPACE, or ./.shelftalk")
        return parser

    def add_group(self, name: str, summary: str) -> "_Commands":
        return _Commands(self._add_parser(name, summary), f"{name}_")

    def _add_parser(self, name: str, summary: str) -> ArgumentParser:
        # No abbreviations: a flag added later must not break a script that shortened another.
        return self._parsers.add_parser(name, help=summary, description=summary, allow_abbrev=False)


def make_parser() -> ArgumentParser:
    parser = ArgumentParser("shelftalk", description="Write spoken titles and product titles, and judge titles.")
    commands = _Commands(parser)
    _training(commands)
    _labelling(commands)
    _evaluating(commands)
    _using(commands)
    _reviewing(commands.add_group("review", "have people rate a model's titles"))
    _pinning(commands)
    _promoting(commands)
    _operating(commands)
    _moving(commands)
    return parser


def _training(commands: _Commands) -> None:
    run = commands.add("run", "ingest, pretrain, train, evaluate and register", module="train")
    run.add_argument("--catalog", metavar="FILE", help="for voice titles; with neither file, the synthetic sample")
    run.add_argument("--listings", metavar="FILE", help="for product titles and title quality")

    ingest = commands.add("ingest", "store a file as a snapshot", module="train")
    ingest.add_argument("file", metavar="FILE")
    ingest.add_argument("--listings", action="store_true", help="it holds sellers' listings, not a catalog")

    pretrain = commands.add("pretrain", "train the encoder further on product descriptions", module="train")
    pretrain.add_argument("--data", required=True, metavar="FILE", help="with a description column")

    train = commands.add(
        "train", "train systems and register the best as the challenger", module="train", takes_task=True
    )
    train.add_argument("--data", required=True, metavar="FILE", help="with labels: voice_title, product_title or good")
    train.add_argument("--labels", metavar="FILE", help="for rows of --data that have none, as `label` writes them")
    train.add_argument("--val", metavar="FILE", help="default: a part of --data")
    train.add_argument("--test", metavar="FILE", help="scored, but it chooses nothing")
    train.add_argument("--descriptions", metavar="FILE", help="to pretrain on; default: those in --data")
    train.add_argument("--system", action="append", default=[], metavar="NAME", help="default: the profile's")

    search = commands.add("search", "find the best settings of quality systems", module="train")
    search.add_argument("--data", required=True, metavar="FILE", help="listings with a good column")
    search.add_argument("--val", metavar="FILE", help="default: a part of --data")
    search.add_argument("--system", action="append", default=[], metavar="NAME", help="default: the profile's")


def _labelling(commands: _Commands) -> None:
    label = commands.add("label", "have a language model draft labels", module="label", takes_task=True)
    label.add_argument("input", metavar="INPUT", help="a catalog or listings; their titles are sent to teacher.url")
    label.add_argument("-o", "--output", required=True, metavar="OUT", help="a .csv, .tsv, .jsonl or .parquet file")
    label.add_argument("--count", type=int, default=300, metavar="N", help="products to ask about (default: 300)")


def _evaluating(commands: _Commands) -> None:
    evaluate = commands.add(
        "evaluate", "score a model, or a file of predictions, on labelled rows", module="evaluate", takes_task=True
    )
    evaluate.add_argument("--data", required=True, metavar="FILE")
    evaluate.add_argument("--model", metavar="REF", help=f"{_REF_OR_FOLDER}; default: champion")
    evaluate.add_argument("--predictions", metavar="FILE", help="written elsewhere, with the id and the label column")
    evaluate.add_argument("--json", action="store_true", help="print only the metrics, as one JSON object")

    compare = commands.add(
        "compare", "score two models on the same rows, and show where they differ", module="compare", takes_task=True
    )
    compare.add_argument("first", metavar="A", help=_REF_OR_FOLDER)
    compare.add_argument("second", metavar="B", help="the model that A is measured against")
    compare.add_argument("--data", metavar="FILE", help="default: validation rows that neither was trained on")
    compare.add_argument("--json", action="store_true", help="print the comparison as one JSON object")


def _using(commands: _Commands) -> None:
    generate = commands.add(
        "generate", "write a title for every product of a file", module="generate", takes_task=True, only_reads=True
    )
    check = commands.add("check", "judge every title of a catalog or of listings", module="generate", only_reads=True)
    for parser in (generate, check):
        parser.add_argument("input", metavar="INPUT")
        parser.add_argument(
            "-o", "--output", required=True, metavar="OUT", help="a .csv, .tsv, .jsonl or .parquet file"
        )
        parser.add_argument("--model", default="champion", metavar="REF", help=_REF_OR_FOLDER)
        parser.add_argument(
            "--keep", action="append", default=[], metavar="COLUMN", help="copy this column of INPUT to OUT"
        )
    generate.add_argument("--ssml", action="store_true", help="add the column ssml to voice titles")
    generate.add_argument(
        "--format", choices=["merchant"], help="write product titles as a Merchant Center feed, to a .tsv or .xml file"
    )
    check.add_argument("--precision", type=float, metavar="SHARE", help="of the titles called good, such as 0.95")

    say = commands.add("say", "write one spoken title", module="say", only_reads=True)
    say.add_argument("title", metavar="TITLE")
    for field in ("brand", "container", "size"):
        say.add_argument(f"--{field}", default="")
    say.add_argument("--model", metavar="REF", help=f"{_REF_OR_FOLDER}; default: the best there is")
    for parser in (generate, say):
        parser.add_argument("--max-words", type=int, metavar="N", help="shorten voice titles to this many words")


def _operating(commands: _Commands) -> None:
    refresh = commands.add(
        "refresh", "write titles for what has changed, and retrain if there is a reason", module="refresh"
    )
    refresh.add_argument("--catalog", metavar="FILE", help="default: the setting refresh.catalog")
    refresh.add_argument("--listings", metavar="FILE", help="default: the setting refresh.listings")
    refresh.add_argument("-o", "--output", metavar="DIR", help="default: the setting refresh.output")
    refresh.add_argument("--accept", action="store_true", help="publish an export that was held back, this once")

    up = commands.add("up", "run MLflow, Prefect with the schedule, and the review page", module="up")
    up.add_argument("--host", default="127.0.0.1", help="off loopback, Prefect needs a password (default: %(default)s)")

    deploy = commands.add("deploy", "put the flows and the schedule on your own Prefect server", module="deploy")
    deploy.add_argument("--pool", required=True, metavar="NAME", help="a work pool of the server at PREFECT_API_URL")
    deploy.add_argument("--name", metavar="NAME", help="tells these deployments from those of another shop or team")
    deploy.add_argument("--replace", action="store_true", help="take these names over from another workspace or store")

    serve = commands.add("serve", "serve the HTTP API for all three tasks", module="serve", only_reads=True)
    serve.add_argument("--host", default="127.0.0.1", help="off loopback, set SHELFTALK_TOKEN (default: %(default)s)")
    serve.add_argument("--port", type=int, default=8000, help="default: %(default)s")
    serve.add_argument("--model", default="champion", metavar="REF", help=_REF_OR_FOLDER)


def _moving(commands: _Commands) -> None:
    backup = commands.add(
        "backup", "write versions, runs, ratings, pins and history to one file", module="backup", only_reads=True
    )
    backup.add_argument("-o", "--output", required=True, metavar="FILE")

    restore = commands.add("restore", "read a backup into an empty workspace or a team's store", module="backup")
    restore.add_argument("file", metavar="FILE")

    export = commands.add("export", "write one model to a folder", module="export", takes_task=True, only_reads=True)
    export.add_argument("--model", default="champion", metavar="REF", help=f"{_REF}; default: champion")
    export.add_argument("-o", "--output", required=True, metavar="DIR")

    prune = commands.add("prune", "list the versions that no alias, round or history needs", module="prune")
    prune.add_argument("--delete", action="store_true", help="delete them, and free their files")


def _reviewing(commands: _Commands) -> None:
    start = commands.add(
        "open", "draw a round of titles, or show the one that is being rated", module="review_open", takes_task=True
    )
    start.add_argument("--model", metavar="REF", help=f"{_REF}; default: challenger")
    start.add_argument("--data", metavar="FILE", help="a catalog to draw from; default: the model's own")
    start.add_argument("--trial", action="store_true", help="a short round for one rater; it promotes provisionally")
    start.add_argument("--replace", action="store_true", help="close the open round without a verdict")

    serve = commands.add("serve", "serve the pages for raters and for the engineer", module="review_serve")
    serve.add_argument("--host", default="127.0.0.1", help="off loopback, raters need links (default: %(default)s)")
    serve.add_argument("--port", type=int, default=_REVIEW_PORT, help="default: %(default)s")
    serve.add_argument("--links-only", action="store_true", help="require links on loopback too, as behind a proxy")

    invite = commands.add("invite", "print a rater's personal link", module="review")
    invite.add_argument("name", metavar="NAME")
    invite.add_argument("--url", default=f"http://127.0.0.1:{_REVIEW_PORT}", help="where raters reach the page")
    invite.add_argument("--engineer", action="store_true", help="the link also opens Overview and Titles")

    export = commands.add(
        "export", "write the round as one blind sheet for every rater", module="review", takes_task=True
    )
    export.add_argument("-o", "--output", required=True, metavar="FILE", help="a .csv, .tsv, .jsonl or .parquet file")

    filled = commands.add("import", "add one rater's filled sheet to their scores", module="review", takes_task=True)
    filled.add_argument("file", metavar="FILE")
    filled.add_argument("--rater", required=True, metavar="NAME")
    filled.add_argument("--replace", action="store_true", help="also remove their scores that the sheet lacks")
    filled.add_argument("--not-a-copy", action="store_true", help="they rated alone, though another sheet is the same")

    unpin = commands.add(
        "unpin", "stop serving a product's pin, and dismiss its waiting corrections", module="review", takes_task=True
    )
    unpin.add_argument("id", metavar="PRODUCT_ID")


def _pinning(commands: _Commands) -> None:
    pin = commands.add("pin", "serve your own title for one product, from now on", module="pin", takes_task=True)
    pin.add_argument("file", metavar="FILE", help="a catalog or listings that hold the product")
    pin.add_argument("id", metavar="ID", help="its id, or its product_id in listings")
    pin.add_argument("title", metavar="TITLE")
    pin.add_argument("--by", required=True, metavar="NAME", help="recorded with the pin")
    pin.add_argument("--force", metavar="REASON", help="pin it although it fails the fact check")


def _promoting(commands: _Commands) -> None:
    promote = commands.add(
        "promote", "judge the open round, and promote its model if it passes", module="promote", takes_task=True
    )
    promote.add_argument("--override", metavar="REASON", help="promote whatever the gate says; needs --by")
    promote.add_argument("--by", metavar="NAME", help="for the history; default: your user name")
    promote.add_argument("--model", metavar="REF", help="what --override promotes; default: the model in review")

    rollback = commands.add("rollback", "restore the champion before this one", module="promote", takes_task=True)
    rollback.add_argument("--by", metavar="NAME", help="for the history; default: your user name")
    rollback.add_argument("--reason", default="", help="for the history")

    status = commands.add("status", "show versions, the open round and the history", module="status")
    status.add_argument("--json", action="store_true")
