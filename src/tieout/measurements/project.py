"""Opens the project that a folder belongs to, and discovers what is in it."""

from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from tieout.errors import TieoutError
from tieout.measurements.discovery.inventory import Inventory
from tieout.measurements.discovery.producers import Producers
from tieout.measurements.discovery.selection import Selection, select
from tieout.measurements.discovery.uses import Uses
from tieout.measurements.repository import Repository, top_of
from tieout.paths import StrPath
from tieout.policy.choice import Policy, choose_policy, spelled
from tieout.policy.configuration import Configuration


class Project(NamedTuple):
    repository: Repository
    policy: Policy
    inventory: Inventory
    producers: Producers
    uses: Uses
    selection: Selection
    folder: str
    """The audited folder under the root, with a closing slash. Empty for the root."""

    @property
    def configuration(self) -> Configuration:
        return self.policy.configuration


def open_project(folder: Path, staged: bool = False, config: StrPath | bool = True) -> Project:
    """The project's root is the nearest folder with a configuration, or else the top of the repository."""
    top, real = top_of(folder), folder.resolve()
    policy, root = choose_policy(config, folder, top or real), top or real
    home = policy.root.resolve()
    if policy.file and real.is_relative_to(home) and home.is_relative_to(root):
        root = home
    # A configuration that is kept elsewhere speaks of the project's own paths.
    policy = replace(policy, root=spelled(root, folder))
    repository = Repository(policy.root, has_git=top is not None, staged=staged)
    inventory = Inventory(repository, policy.configuration)
    producers = Producers(inventory)
    inner = "" if root == real else f"{real.relative_to(root).as_posix()}/"
    selection = select(inventory, producers, inner)
    if not selection.documents:
        cause = (
            "the configuration excludes its documents" if inventory.excluded else "found no README or docs"
        )
        raise TieoutError(f"{folder}: {cause}; `include` in tieout.toml names other documents")
    return Project(repository, policy, inventory, producers, Uses(inventory), selection, inner)
