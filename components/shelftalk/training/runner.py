"""How a pipeline runs its stages. A stage is a function whose first argument is the `RunContext`."""

from collections.abc import Callable
from functools import partial
from typing import Concatenate, ParamSpec, TypeVar

from shelftalk.common.futures import Deferred, Future
from shelftalk.training.context import RunContext

Arguments = ParamSpec("Arguments")
Returned = TypeVar("Returned")
StageFunction = Callable[Concatenate[RunContext, Arguments], Returned]


class Runner:
    """This one simply calls them. That of the flows makes each a Prefect task, and may send it to a cluster."""

    def __init__(self, context: RunContext) -> None:
        self.context = context

    def run(
        self, name: str, stage: StageFunction[Arguments, Returned], /, *args: Arguments.args, **kwargs: Arguments.kwargs
    ) -> Returned:
        """On this machine. `name` is for people."""
        return stage(self.context, *args, **kwargs)

    def submit(
        self, name: str, stage: StageFunction[Arguments, Returned], /, *args: Arguments.args, **kwargs: Arguments.kwargs
    ) -> Future[Returned]:
        """On any machine, so the stage must read no file of the user's.

        It must also be idempotent, because a lost worker's stages run again.
        """
        return Deferred(partial(self.run, name, stage, *args, **kwargs))

    def workers(self) -> int:
        """How many machines take submitted stages now."""
        return 0
