"""The options of the commands that apply a configuration, a baseline and an approval."""

import functools
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

import click

from tieout.render.text import printable

if TYPE_CHECKING:
    from tieout.checked import Checked


def config_options(command: Callable[..., None]) -> Callable[..., None]:
    """Add `--config` and `--no-config`, and hand them to the command as the library's `config`."""

    @click.option("--config", metavar="FILE", help="The configuration. Default: the nearest tieout.toml.")
    @click.option("--no-config", is_flag=True, help="Use no configuration.")
    @functools.wraps(command)
    def with_config(config: str | None, no_config: bool, **rest: Any) -> None:
        command(config=_chosen("config", config, no_config), **rest)

    return with_config


class Gate(NamedTuple):
    """What a check must pass beside its evidence."""

    baseline: str | bool
    write_baseline: bool
    require_approval: bool | None
    approvers: tuple[str, ...]
    approval: str | None

    def passed_through(self, examine: Callable[..., "Checked"]) -> "Checked":
        """`examine` is `check_in_full` or `audit_in_full`, with its other arguments."""
        from tieout.settling import Demands, baseline_path, settle

        demands = Demands(self.baseline, self.require_approval, self.approvers, self.approval)
        if not self.write_baseline:
            return examine(**demands._asdict())
        from tieout.policy.baseline import BASELINE_NAME, write_baseline

        checked = examine(baseline=False, require_approval=False)
        configured = baseline_path(checked, True)
        path = baseline_path(checked, self.baseline) or checked.examination.policy.root / BASELINE_NAME
        count = write_baseline(path, checked)
        use = "" if path == configured else " Name it with --baseline, or as `baseline` in tieout.toml."
        click.echo(f"Wrote {printable(path.as_posix())}, with {count} known.{use}", err=True)
        return settle(checked, demands._replace(baseline=Path(path)))


def gate_options(command: Callable[..., None]) -> Callable[..., None]:
    """Add the options, and hand them to the command as one argument, `gate`."""

    @click.option("--baseline", metavar="FILE", help="Known findings, which do not fail.")
    @click.option("--no-baseline", is_flag=True, help="Do not use the configuration's baseline.")
    @click.option("--write-baseline", is_flag=True, help="Record today's findings as known.")
    @click.option(
        "--require-approval/--no-require-approval",
        default=None,
        help="Pass only with a trusted person's signed approval that still matches.",
    )
    @click.option(
        "--approver",
        "approvers",
        metavar="KEY",
        multiple=True,
        help="A public key, as a file or fingerprint, that may approve; may be repeated.",
    )
    @click.option("--approval", metavar="FILE", help="The approval's record. Default: beside the documents.")
    @functools.wraps(command)
    def with_gate(
        baseline: str | None,
        no_baseline: bool,
        write_baseline: bool,
        require_approval: bool | None,
        approvers: tuple[str, ...],
        approval: str | None,
        **rest: Any,
    ) -> None:
        if write_baseline and no_baseline:
            raise click.UsageError("--write-baseline and --no-baseline exclude each other")
        chosen = _chosen("baseline", baseline, no_baseline)
        command(gate=Gate(chosen, write_baseline, require_approval, approvers, approval), **rest)

    return with_gate


def _chosen(name: str, file: str | None, is_refused: bool) -> str | bool:
    if file is not None and is_refused:
        raise click.UsageError(f"--{name} and --no-{name} exclude each other")
    return not is_refused if file is None else file
