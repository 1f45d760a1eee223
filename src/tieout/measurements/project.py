"""Opens the project that a folder belongs to, and discovers what is in it."""

import os
from pathlib import Path
from typing import NamedTuple

from tieout.errors import TieoutError
from tieout.measurements.discovery.inventory import Inventory
from tieout.measurements.discovery.producers import Producers
from tieout.measurements.discovery.selection import Selection, select
from tieout.measurements.discovery.uses import Uses
from tieout.measurements.repository import Repository, top_of
from tieout.policy.configuration import Configuration, configuration_in


class Project(NamedTuple):
    repository: Repository
    configuration: Configuration
    inventory: Inventory
    producers: Producers
    uses: Uses
    selection: Selection
    folder: str
    """The audited folder under the root, with a closing slash. Empty for the root."""


def open_project(folder: Path, staged: bool = False) -> Project:
    """The project's root is the nearest folder with a configuration, or else the top of the repository."""
    top, real = top_of(folder), folder.resolve()
    above = [parent for parent in (real, *real.parents) if parent.is_relative_to(top or real)]
    root, configuration = next(
        ((parent, found) for parent in above if (found := configuration_in(_spelled(parent, folder)))),
        (above[-1], Configuration()),
    )
    repository = Repository(_spelled(root, folder), has_git=top is not None, staged=staged)
    inventory = Inventory(repository, configuration)
    producers = Producers(inventory)
    inner = "" if root == real else f"{real.relative_to(root).as_posix()}/"
    selection = select(inventory, producers, inner)
    if not selection.documents:
        cause = (
            "the configuration excludes its documents" if inventory.excluded else "found no README or docs"
        )
        raise TieoutError(f"{folder}: {cause}; `include` in tieout.toml names other documents")
    return Project(repository, configuration, inventory, producers, Uses(inventory), selection, inner)


def _spelled(real: Path, given: Path) -> Path:
    """Spell a folder the way that the user spelled one at or under it."""
    if real == given.resolve():
        return given
    return real if given.is_absolute() else Path(os.path.relpath(real))
