"""The one check that stands for a whole project, in a hook, in CI and in a baseline."""

import os
from pathlib import Path
from typing import TYPE_CHECKING, Literal, NamedTuple

from tieout.policy.choice import Policy, choose_policy

if TYPE_CHECKING:
    from tieout.checked import Checked


class Project(NamedTuple):
    folder: Path
    policy: Policy

    @property
    def command(self) -> Literal["check", "audit"]:
        return "check" if self.policy.configuration.check.documents else "audit"

    def checked(self, baseline: bool = True) -> "Checked":
        """An approval is left out: neither an agent nor a baseline can supply one."""
        if self.command == "check":
            from tieout.checking import check_in_full

            return check_in_full(config=self.policy.file or False, baseline=baseline, require_approval=False)
        from tieout.measurements.auditing import audit_in_full

        return audit_in_full(self.folder, baseline=baseline, require_approval=False)


def find_project(folder: Path) -> Project:
    return Project(folder, choose_policy(True, folder))


def repository_of(folder: Path) -> Path | None:
    """Return the top of the git repository, without needing git."""
    real = folder.resolve()
    return next((above for above in (real, *real.parents) if os.path.lexists(above / ".git")), None)
