"""How far people's ratings stand behind the champion. Where they do not, its name says so in every output."""

from dataclasses import dataclass, replace

from shelftalk.core.model import Model
from shelftalk.lifecycle.loading.index import TaskIndex
from shelftalk.registry.version import Version
from shelftalk.storage.workspace import Workspace

# Another kind of processor rounds a network's sums otherwise, which changes a title or two in a thousand.
_ROUNDING = 1 / 200


@dataclass(frozen=True)
class Approval:
    provisional: bool = False  # it passed only a trial
    by_hand: bool = False  # the alias was moved in MLflow
    round_id: int | None = None  # whose titles it was promoted on
    checked: int = 0  # that round's products
    changed: int = 0  # those for which it now writes something else

    @property
    def marks(self) -> tuple[str, ...]:
        marks = {
            "provisional": self.provisional,
            "set outside the gate": self.by_hand,
            "changed since review": self.changed,
        }
        return tuple(mark for mark, applies in marks.items() if applies)

    @property
    def change(self) -> str:
        """Follows the champion's name."""
        return f"now gives other outputs for {self.changed:,} of the {self.checked:,} products of round {self.round_id}"


def gated_elsewhere(champion: Version, workspace: Workspace) -> bool:
    """For a champion that this history does not explain. Several workspaces may use one server."""
    return bool(workspace.team.mlflow) and champion.chosen_by_gate


def find_approval(model: Model, version: Version, index: TaskIndex, known: Approval | None = None) -> Approval:
    """Of the champion, whose `model` has no pins yet. `known` is this same model's last, and saves running it again."""
    promotion = index.promotion_of(version.number)
    if promotion is None:
        return Approval(version.provisional, by_hand=not gated_elsewhere(version, index.workspace))
    if promotion.round_id is None:
        return Approval(version.provisional)
    if known and known.round_id == promotion.round_id:
        return replace(known, provisional=version.provisional)
    rated = index.round_outputs(promotion.round_id)
    checked = len(rated.products)
    changed = rated.count_changed(model)
    if version.system not in model.task.untrained and changed <= _ROUNDING * checked:
        changed = 0
    return Approval(version.provisional, round_id=promotion.round_id, checked=checked, changed=changed)
