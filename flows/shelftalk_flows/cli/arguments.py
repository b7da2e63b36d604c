"""Commands and flags. Each command is the function of its name in the module given here."""

from argparse import ArgumentParser

_REF = "champion, challenger, a version number or a system's name"


def make_parser() -> ArgumentParser:
    parser = ArgumentParser("shelftalk", description="Turn a shop's titles into ones that a voice can say.")
    commands = parser.add_subparsers(dest="command", required=True, metavar="COMMAND")

    def command(name: str, module: str, summary: str, *, takes_task: bool = False) -> ArgumentParser:
        # No abbreviations: a flag added later must not break a script that shortened another.
        sub = commands.add_parser(name, help=summary, description=summary, allow_abbrev=False)
        sub.set_defaults(module=module)
        if takes_task:
            sub.add_argument("task", metavar="TASK", help="voice")
        shared = sub.add_argument_group("for every command")
        shared.add_argument("--config", default="quick", metavar="NAME|FILE", help="quick, cpu, paper, smoke or a file")
        shared.add_argument("--set", action="append", default=[], metavar="KEY=VALUE", help="change one setting")
        shared.add_argument("--workspace", metavar="DIR", help="default: $SHELFTALK_WORKSPACE, or ./.shelftalk")
        return sub

    run = command("run", "training", "ingest, pretrain, train, evaluate and register")
    run.add_argument("--catalog", metavar="FILE", help="default: the bundled synthetic sample")

    command("ingest", "training", "store a catalog as a snapshot").add_argument("file", metavar="FILE")

    pretrain = command("pretrain", "training", "train the encoder further on product descriptions")
    pretrain.add_argument("--data", required=True, metavar="FILE", help="with a description column")

    train = command("train", "training", "train systems and register the best as the challenger", takes_task=True)
    train.add_argument("--data", required=True, metavar="FILE", help="with a voice_title column")
    train.add_argument("--val", metavar="FILE", help="default: a part of --data")
    train.add_argument("--test", metavar="FILE", help="scored, but it chooses nothing")
    train.add_argument("--descriptions", metavar="FILE", help="to pretrain on; default: those in --data")
    train.add_argument("--system", action="append", default=[], metavar="NAME", help="default: the profile's")

    evaluate = command("evaluate", "using", "score a model on labelled rows", takes_task=True)
    evaluate.add_argument("--data", required=True, metavar="FILE")
    evaluate.add_argument("--model", default="champion", metavar="REF", help=_REF)

    generate = command("generate", "using", "write a title for every row of a file", takes_task=True)
    generate.add_argument("input", metavar="INPUT")
    generate.add_argument("-o", "--output", required=True, metavar="OUT", help="a .csv, .tsv, .jsonl or .parquet file")
    generate.add_argument("--model", default="champion", metavar="REF", help=_REF)

    say = command("say", "using", "write one spoken title")
    say.add_argument("title", metavar="TITLE")
    for field in ("brand", "container", "size"):
        say.add_argument(f"--{field}", default="")
    say.add_argument("--model", metavar="REF", help=f"{_REF}; default: the best there is")

    command("status", "using", "show the registered versions").add_argument("--json", action="store_true")
    return parser
