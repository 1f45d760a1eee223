"""Replies for a model: the outcome, a page of what is wrong, and what to do next."""

from collections.abc import Iterable, Iterator, Sequence

from msgspec.structs import replace

from tieout.errors import TieoutError
from tieout.integrations.mcp.sentences import SENTENCE
from tieout.model.judgement import Candidate
from tieout.model.report import PASSING, Report
from tieout.render import summary
from tieout.render.entries import Entry, counted, entries_of
from tieout.render.text import place_of, printable
from tieout.reporting import evidence_of
from tieout.rules.catalogue import explanations

PAGE = 4_000
"""Characters of entries: about a thousand tokens, and as much as is worth mending before the next check."""
_LONGEST_LINE = 320
_LINES_OF_AN_ENTRY = 5
_MOST_REMARKS = 6
_ADVICE = {
    "contradicted": "Write the value that the evidence has, or measure again. Never edit the evidence.",
    "misattributed": "The value is another subject's or source's. Write this one's, which find_value gives.",
    "generated": "It was only typed. Measure it or cite a page that holds it; otherwise write TBD.",
    "unsupported": "Name its file in `evidence` and its subject in the sentence, or measure it. "
    "Otherwise write TBD; never estimate.",
    "unchecked": "Save the file or the cited page among the evidence, or tell the user that it is unchecked.",
}


def of_report(tool: str, report: Report, offset: int = 0, everything: bool = False) -> str:
    entries = entries_of(report, everything)
    if offset and offset >= len(entries):
        raise TieoutError(f"`offset` is {offset}, but the entries are only {len(entries)}; start again at 0")
    shown = _page(entries[offset:])
    end = offset + len(shown)
    more = f"Shown: {offset + 1} to {end} of {len(entries)}. For more, call again with offset={end}."
    return _reply(
        [_opening(tool, f"{report.decision}. {summary.tally(report)}"), summary.coverage(report)],
        *map(_entry, shown),
        [*[more] * (end < len(entries)), *summary.outcomes(report), *_remarks(report)],
        _next(tool, report, shown),
    )


def of_sentence(report: Report) -> str:
    # A poor search among the evidence is no fault of the sentence.
    own = (f for f in report.findings if f.severity == "error" or f.file == SENTENCE)
    report = replace(report, findings=tuple(own))
    if report.scores.results:
        return of_report("check_sentence", report, everything=True)
    # "pass" would be taken for a yes.
    settings = ", ".join(claim.text for claim in report.claims)
    why = f"Read as settings, not results: {settings}." if settings else "It states no result."
    entries = _page(entries_of(report))
    return _reply(
        [_opening("check_sentence", f"no number was checked. {why}")],
        *map(_entry, entries),
        ["Next: if it does report a result, say what was measured, as in 'X reaches an accuracy of N%'."],
    )


def of_values(candidates: Sequence[Candidate], report: Report) -> str:
    if not candidates:
        files = counted(len(report.sources), "file")
        return _reply(
            [_opening("find_value", f"nothing in {files} fits these words."), *_remarks(report)],
            ["Next: try the evidence's own words or other `evidence`. Otherwise measure it, or write TBD."],
        )
    found = [(evidence_of(candidate.observation, "support"), candidate.why) for candidate in candidates]
    advice = "take a value only if its place names your subject"
    if all("; lacks " in why for _, why in found):
        advice = "none has all of your words, so it may not be measured yet: then write TBD. Else " + advice
    return _reply(
        [_opening("find_value", f"{counted(len(found), 'value')}, the best fit first.")],
        [f"{e.quote}  at {e.source} {e.locator} ({e.origin}; {why})" for e, why in found],
        _remarks(report),
        [f"Next: {advice}. Write the sentence, and call check_sentence."],
    )


def _opening(tool: str, outcome: str) -> str:
    """`is_own_output` knows a reply by this, in a file or a transcript, where it would back its quotes."""
    return f"tieout {tool}: {outcome}"


def _reply(*paragraphs: Iterable[str]) -> str:
    return "\n\n".join(filter(None, ("\n".join(map(_short, lines)) for lines in paragraphs)))


def _short(line: str) -> str:
    """The middle goes, since a line starts with its place and ends with its value."""
    line, half = printable(line), _LONGEST_LINE // 2
    return line if len(line) <= _LONGEST_LINE else f"{line[:half]}…{line[1 - half :]}"


def _page(entries: Sequence[Entry]) -> Sequence[Entry]:
    size = 0
    for at, entry in enumerate(entries):
        size += len(_reply(_entry(entry)))
        if at and size > PAGE:
            return entries[:at]
    return entries


def _entry(entry: Entry) -> list[str]:
    lines = [f'"{entry.context}"'] * bool(entry.context) + entry.lines
    return [
        f"{place_of(entry.subjects[0])}  {entry.label}  {entry.title}{' (known)' * entry.known}",
        *(
            f"  {line.replace('; --all lists', '; `everything` lists')}"
            for line in lines[:_LINES_OF_AN_ENTRY]
        ),
    ]


def _remarks(report: Report) -> Iterator[str]:
    waived = sum(waiver.status == "applied" for waiver in report.waivers)
    yield from [f"Waived, and so not checked: {waived}."] * bool(waived)
    for lines in ([*summary.skipped_lines(report, everything=False)], report.notes):
        yield from lines[:_MOST_REMARKS]
        yield from [f"and {len(lines) - _MOST_REMARKS} more like these"] * (len(lines) > _MOST_REMARKS)


def _next(tool: str, report: Report, shown: Sequence[Entry]) -> list[str]:
    open_entries = (e for e in shown if not e.known and e.label not in (*PASSING, "setting"))
    names = dict.fromkeys(e.title if e.label in ("error", "warning") else e.label for e in open_entries)
    known = explanations()
    steps = [f"- {name}: {_ADVICE.get(name) or known[name].remedy}" for name in names if name in known]
    if report.decision == "pass":
        if not report.scores.results:
            return ["Next: no result was found, so nothing was shown. See that this is the right document."]
        return ["Next: nothing must change." + " The warnings are worth mending:" * bool(steps), *steps]
    if not steps:
        return [f"Next: see above for what was not read or not shown, mend that, and call {tool} again."]
    return [f"Next: mend these and call {tool} again. Only a person may waive or approve a number.", *steps]
