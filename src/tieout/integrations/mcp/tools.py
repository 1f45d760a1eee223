"""The server's tools. Their docstrings are what a model reads. None writes, fetches, runs or approves."""

from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Annotated

from msgspec.structs import replace
from pydantic import Field

from tieout.checked import Checked
from tieout.checking import check_in_full
from tieout.confinement import OUTSIDE, is_within_reach
from tieout.errors import TieoutError
from tieout.integrations.mcp import replies
from tieout.integrations.mcp.git_stores import require_own_store
from tieout.integrations.mcp.sentences import examine_sentence, measured_values
from tieout.measurements.auditing import audit_in_full
from tieout.model.report import Report
from tieout.paths import paths_of
from tieout.render.text import printable
from tieout.sources import rewriting

LONGEST_SENTENCE = 4_000
LARGEST_BUDGET = 40_000
"""Characters: about ten thousand tokens, past which clients warn or cut."""

Paths = Sequence[str] | str
Evidence = Annotated[
    Paths,
    Field(description="Results, logs, transcripts, saved pages or sealed runs: files or folders. Optional."),
]
Offset = Annotated[int, Field(ge=0, description="Entries to pass over, as the last reply says.")]
Everything = Annotated[bool, Field(description="List each number, also those that pass.")]


def check(
    documents: Annotated[Paths, Field(description="Default: those that tieout.toml lists.")] = (),
    evidence: Evidence = (),
    offset: Offset = 0,
    everything: Everything = False,
) -> str:
    """Check every number in documents against the evidence. Call it before you hand over a document.

    Without `evidence`, the configured evidence is used, or else the data files under the document's folder.
    """
    checked = check_in_full(
        _reachable(documents) or None, evidence=_reachable(evidence) or None, require_approval=False
    )
    return replies.of_report("check", _unapproved(checked), offset, everything)


def audit(
    repository: str = ".",
    since: Annotated[str, Field(description="A commit: check only what changed after it.")] = "",
    offset: Offset = 0,
    everything: Everything = False,
) -> str:
    """Check that each result in a repository's README and docs comes from a committed script or a citation.

    No script is run.
    """
    (folder,) = _reachable([repository])
    require_own_store(folder)
    checked = audit_in_full(folder, since=since or None, require_approval=False)
    return replies.of_report("audit", _unapproved(checked), offset, everything)


def check_sentence(
    sentence: Annotated[str, Field(pattern=r"\S", max_length=LONGEST_SENTENCE)], evidence: Evidence = ()
) -> str:
    """Check a sentence or a small table in Markdown before you write it into a document.

    Name the subject and the measure in it. Cite a saved page with a link to its URL.
    """
    return replies.of_sentence(examine_sentence(sentence, _reachable(evidence)).report())


def find_value(
    subject: Annotated[
        str, Field(pattern=r"\S", max_length=300, description="Whose and what, as in 'mixup test accuracy'.")
    ],
    evidence: Evidence = (),
) -> str:
    """Find the measured value for a subject in results and logs. Call it instead of recalling a number."""
    found = examine_sentence(subject, _reachable(evidence))
    return replies.of_values(measured_values(subject, found), found.report())


def context(
    files: Annotated[Paths, Field(description="Saved search responses or pages: files or folders.")],
    query: Annotated[str, Field(max_length=LONGEST_SENTENCE, description="What you are looking for.")] = "",
    budget: Annotated[int, Field(ge=1, le=LARGEST_BUDGET, description="The most characters.")] = 6_000,
) -> str:
    """Read saved search responses as evidence: the pages' own text, without junk or a vendor's summary."""
    outcome = rewriting.context(*_files_in(_reachable(files)), query=query, budget=budget)
    text = "\n".join(map(printable, str(outcome).split("\n")))
    if not outcome:
        return f"{text}\n\nNext: search again in other words, or report that nothing was found. Do not guess."
    is_cut = any(entry.endswith("over the budget") for entry in outcome.left_out)
    return (
        f"{text}\n\nNext: take figures only from these passages, cite each with a link to its page, and call "
        "check_sentence with these files as `evidence`."
        + " Some passages were left out: narrow `query` or raise `budget`."
        * is_cut
    )


TOOLS = (check, audit, check_sentence, find_value, context)


def _reachable(given: Paths) -> list[Path]:
    """Judged before anything else, so that a reply does not tell what exists elsewhere."""
    for name in [given] if isinstance(given, str) else given:
        if "\0" not in name and not is_within_reach(name):
            raise TieoutError(f"{name}: leads {OUTSIDE}")
    return paths_of(given or ())


def _files_in(paths: Sequence[Path]) -> Iterator[Path]:
    for path in paths:
        yield from sorted(filter(Path.is_file, path.glob("[!.]*"))) if path.is_dir() else [path]


def _unapproved(checked: Checked) -> Report:
    report = checked.report
    if not checked.examination.policy.configuration.approval.required:
        return report
    note = "This project also requires a person's approval, which is neither given nor checked here."
    return replace(report, notes=(note, *report.notes))
