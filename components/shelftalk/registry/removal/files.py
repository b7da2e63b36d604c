"""A file or folder among a run's artifacts, wherever MLflow keeps them."""

from dataclasses import dataclass

from shelftalk.common.errors import InputError
from shelftalk.registry.tracking import Run

_NO_SUCH_FILE = "no-such-file"


@dataclass(frozen=True)
class RunFiles:
    run: Run
    name: str  # at the top of the run's artifacts

    def __str__(self) -> str:
        return f"{self.run.files_uri}/{self.name}"

    def size(self) -> int:
        """In bytes."""
        return sum(self._sizes())

    def check_deletable(self) -> None:
        """A server that takes no deletions refuses even that of a file which does not exist."""
        self._delete(_NO_SUCH_FILE)

    def delete(self) -> None:
        self._delete(self.name)
        if self._sizes():  # MLflow does not tell when S3 has refused
            raise self._refusal("they are still there, and on S3 the keys may lack s3:DeleteObject")

    def _sizes(self) -> list[int]:
        """Of the file, or of every file in the folder."""
        for found in self.run.files.list_artifacts():
            if found.path == self.name:
                return self._sizes_under(found.path) if found.is_dir else [found.file_size or 0]
        return []

    def _sizes_under(self, folder: str) -> list[int]:
        sizes = []
        for found in self.run.files.list_artifacts(folder):
            sizes += self._sizes_under(found.path) if found.is_dir else [found.file_size or 0]
        return sizes

    def _delete(self, name: str) -> None:
        try:
            self.run.files.delete_artifacts(name)
        except (OSError, NotImplementedError) as error:  # a refusal over HTTP is an OSError too
            raise self._refusal(str(error)) from error

    def _refusal(self, cause: str) -> InputError:
        return InputError(
            f"cannot delete the files at {self} ({cause}). "
            "Ask for the right to delete MLflow's artifacts, and run `shelftalk prune --delete` again"
        )
