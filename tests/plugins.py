"""Packages of plug-ins, laid out as pip installs them."""

import json
import re
import sys
from contextlib import contextmanager
from importlib import invalidate_caches, metadata
from pathlib import Path

from shelftalk.core.plugins import imported_distributions
from shelftalk.storage import code_digest, distributions
from shelftalk.storage.files import remove

EDITABLE = {"url": "file:///checkout", "dir_info": {"editable": True}}


def example_file(name):
    """A file of the manual's worked example."""
    page = (Path(__file__).parent.parent / "docs/how-to/plug-in-a-model.md").read_text()
    return re.search(rf'```\w+ title="{name}"\n(.*?)```', page, re.DOTALL)[1]


class Site:
    """A folder on the import path. After each change, this process forgets what it had read there, as a new one has."""

    def __init__(self, folder):
        self.folder = folder
        self._installed = {}

    def install(self, name, files, entry_points=None, version="1.0", requires=(), origin=None):
        """`entry_points` are as {"shelftalk.voice": {"name": "module:Class"}}, and `origin` is direct_url.json."""
        self.uninstall(name)
        info = f"{name.replace('-', '_')}-{version}.dist-info"
        headers = ["Metadata-Version: 2.1", f"Name: {name}", f"Version: {version}"]
        about = {
            "METADATA": "\n".join(headers + [f"Requires-Dist: {each}" for each in requires]),
            "entry_points.txt": "".join(map(_section, (entry_points or {}).items())),
            # An editable install lists none of its code.
            "RECORD": f"{info}/RECORD,,\n" + ("" if origin == EDITABLE else "".join(f"{file},,\n" for file in files)),
        }
        if origin:
            about["direct_url.json"] = json.dumps(origin)
        everything = files | {f"{info}/{file}": text for file, text in about.items()}
        for file, text in everything.items():
            (self.folder / file).parent.mkdir(parents=True, exist_ok=True)
            (self.folder / file).write_text(text)
        self._installed[name] = {file.partition("/")[0] for file in everything}
        self.forget()

    def uninstall(self, name):
        for top in self._installed.pop(name, ()):
            remove(self.folder / top)
        remove(self.folder / "__pycache__")
        self.forget()

    def forget(self):
        for name, module in list(sys.modules.items()):
            if name.startswith(("acme", "shelftalk_")) and str(self.folder) in repr(module):
                del sys.modules[name]
        # Shelftalk's own files are the same, and take a second to read.
        caches = (code_digest.distribution_digest, code_digest._modules_of, distributions.with_private_dependencies)
        for cached in caches:
            cached.cache_clear()
        imported_distributions.clear()
        sys.path_importer_cache.pop(str(self.folder), None)
        invalidate_caches()
        # Python's list of a folder's distributions is kept by the folder's time, which is too coarse here.
        metadata.FastPath.__new__.cache_clear()


def _section(group_with_entries):
    group, entries = group_with_entries
    return f"[{group}]\n" + "".join(f"{name} = {target}\n" for name, target in entries.items())


@contextmanager
def on_the_path(folder):
    folder.mkdir()
    site = Site(folder)
    sys.path.insert(0, str(folder))
    try:
        yield site
    finally:
        sys.path.remove(str(folder))
        site.forget()
