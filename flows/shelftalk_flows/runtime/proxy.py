"""Prefect's client would send its requests for our own server to the user's proxy, which cannot reach that server."""

import os
from urllib.request import getproxies_environment


def bypass_proxy(*hosts: str) -> None:
    """Adds `hosts` to the user's NO_PROXY, for this process and those that it starts."""
    # With no proxy in the environment, NO_PROXY would make Python ignore the system's own proxy settings.
    proxies = getproxies_environment().keys() - {"no"}  # "no" is the entry for NO_PROXY
    if not proxies:
        return
    either = os.environ.get("no_proxy") or os.environ.get("NO_PROXY", "")
    # Programs differ in which of the two they read first.
    for name in ("no_proxy", "NO_PROXY"):
        listed = os.environ.get(name) or either
        if listed == "*":  # it means every host only when it stands alone
            continue
        entries = [entry.strip() for entry in listed.split(",") if entry.strip()]
        os.environ[name] = ",".join(dict.fromkeys([*entries, *hosts]))
