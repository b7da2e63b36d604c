"""What every page of the site works with."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from typing import Annotated

from fastapi import Depends, Request

from shelftalk.lifecycle.overview.background import BackgroundReader
from shelftalk.lifecycle.overview.registry_state import RegistryReader, RegistryState
from shelftalk.lifecycle.review.database import Reviews
from shelftalk.lifecycle.settings import LifecycleSettings
from shelftalk.storage.workspace import Workspace
from shelftalk.text.lexicon import Lexicon

LexiconOf = Callable[[str, int], Lexicon]  # the word lists of a version, by its task's name and its number


@dataclass(frozen=True)
class Site:
    workspace: Workspace
    settings: LifecycleSettings
    reviews: Reviews
    lexicon_of: LexiconOf
    links_only: bool = False  # if not, it answers on loopback alone, and takes a visitor's word for their name
    mlflow_address: str | None = None  # of a UI that shows the workspace's runs

    @cached_property
    def registry(self) -> BackgroundReader[RegistryState]:
        return BackgroundReader(RegistryReader(self.workspace).read)


def site_of(request: Request) -> Site:
    site: Site = request.app.state.site
    return site


ThisSite = Annotated[Site, Depends(site_of)]
