"""Speed, memory and quality of our systems beside their peers, in one run. docs/performance.md has the method."""

import os
import platform
import re
import tempfile
from argparse import ArgumentParser
from pathlib import Path

from shelftalk import InputError
from shelftalk.tasks.product.task import PRODUCT
from shelftalk.tasks.voice.task import VOICE
from shelftalk_flows.config import Setup
from tests.benchmarks.soundness import FAULTS_HELP
from tests.benchmarks.speed import product, voice
from tests.benchmarks.speed.track import Track
from tests.benchmarks.speed.trainings import Trainings


def machine():
    about = Path("/proc/cpuinfo").read_text()
    name = re.search(r"model name\s*: (.*)", about)
    helpful = sorted(set(re.findall(r"\b(?:avx512_bf16|avx512_vnni|avx_vnni|amx_int8)\b", about)))
    cores = len(os.sched_getaffinity(0))
    return f"{cores} cores of {name[1] if name else platform.machine()}; {', '.join(helpful) or 'no bf16 or VNNI'}"


def main():
    parser = ArgumentParser(prog="make bench", description=__doc__)
    parser.add_argument("--catalog", type=Path, nargs="+", required=True, help="titles to time; they need no labels")
    parser.add_argument("--voice", type=Path, nargs="+", required=True, help="folders with train, val and test.csv")
    parser.add_argument("--listings", type=Path, help="the same, of listings; without it, only voice titles are timed")
    parser.add_argument("--faults", help=FAULTS_HELP)
    parser.add_argument("--titles", type=int, default=100_000)
    parser.add_argument("--flan-epochs", type=int, default=3)
    parser.add_argument("--kept", type=Path, default=Path(".bench"), help="for the trained models and the plot")
    parser.add_argument("--set", action="append", default=[], metavar="KEY=VALUE", help="as in `shelftalk train`")
    arguments = parser.parse_args()
    os.environ["CUDA_VISIBLE_DEVICES"] = ""  # for the systems' processes: the comparison is of CPUs
    print(machine(), flush=True)
    try:
        config, _ = Setup(config="cpu", settings=arguments.set).load()
        with tempfile.TemporaryDirectory() as scratch:
            track, trainings = Track(Path(scratch)), Trainings(VOICE, arguments.voice, arguments.kept, config)
            voice.run(track, trainings, arguments, config)
            if labels := arguments.listings:
                flan = trainings.flan(arguments.flan_epochs)
                product.run(track, Trainings(PRODUCT, [labels], arguments.kept, config), labels, flan, config)
    except InputError as error:
        parser.exit(2, f"{error}\n")


if __name__ == "__main__":
    main()
