"""The source store: a record of what an agent was shown, through which it checks what it writes."""

import os
import re

from tieout.errors import TieoutError
from tieout.model.report import Evidence, Finding, Report
from tieout.paths import StrPath, path_of
from tieout.sources.outcome import Context, NoEvidence, ShownSource
from tieout.sources.rewriting import ID_DIGITS, context
from tieout.sources.stored import as_line, is_store, outcomes_in
from tieout.text.decoding import decode
from tieout.text.quotes import find_quote

_ID = re.compile(rf"\bS[\da-f]{{{ID_DIGITS}}}\b")
_DANGLING = "dangling-citation"
_LOCATOR = re.compile(r"\[?(S\w+)\]?(?:\W+([ps]\d+)\]?)?")


class SourceStore:
    """A file that only grows. Several researchers may add to it at once, and it is evidence for `check`."""

    def __init__(self, path: StrPath) -> None:
        self.path = path_of(path)

    def add(
        self, *responses: object, query: str = "", budget: int | None = None, keep_synthesis: bool = False
    ) -> Context | NoEvidence:
        """Do what `context` does, and record the outcome."""
        outcome = context(*responses, query=query, budget=budget, keep_synthesis=keep_synthesis)
        self._read(1000)  # refuses to add to a file of another kind
        try:
            self.path.parent.mkdir(parents=True, exist_ok=True)
            with self.path.open("a+b", buffering=0) as stream:
                line = as_line(outcome)
                if stream.seek(0, os.SEEK_END):
                    stream.seek(-1, os.SEEK_END)
                    line = line if stream.read(1) == b"\n" else b"\n" + line  # after a writer was killed
                if stream.write(line) != len(line):  # one write, so that writers do not interleave
                    raise TieoutError(f"{self.path}: written only in part; is the disk full?")
                os.fsync(stream.fileno())
        except OSError as error:
            raise TieoutError(f"{self.path}: {error.strerror or 'cannot be written'}") from error
        return outcome

    def check(self, text: str) -> Report:
        """Check a sentence or a section of Markdown, which cites as `[S4f2a1c09be]`, against the store."""
        from tieout.documents.markdown import read_markdown
        from tieout.examination import examine
        from tieout.model.document import Source

        draft = read_markdown(Source("draft", self.with_references(text)))
        examination = examine([draft], [self.path] if self.path.exists() else [])
        # A document with no list of references is forgiven one unknown marker. Here every id is known.
        invented = sorted(set(_ID.findall(text)) - {source.id for source in self._sources()})
        if invented and not any(finding.rule == _DANGLING for finding in examination.findings):
            message = f"the store has no source {invented[0]}"
            line = text.count("\n", 0, text.index(invented[0])) + 1
            examination.findings.append(
                Finding(rule=_DANGLING, severity="error", message=message, file="draft", line=line)
            )
        return examination.report()

    def check_quote(self, quote: str, locator: str) -> Evidence | NoEvidence:
        """Look for the words in a source, as `S4f2a1c09be`, or in one passage of it, as `S4f2a1c09be p3`."""
        parts = _LOCATOR.fullmatch(locator.strip())
        name, wanted = parts.groups() if parts else (locator, None)
        sources = self._sources()
        for source in (source for source in sources if source.id == name):
            passages = [passage for passage in source.passages if wanted in (None, passage.locator)]
            text = "\n\n".join(passage.text for passage in passages)
            if span := find_quote(quote, text):
                first = passages[text.count("\n\n", 0, span[0])]
                return Evidence(
                    source=self.path.as_posix(),
                    locator=f"{name} {first.locator}",
                    quote=text[span[0] : span[1]],
                    origin="retrieved",
                    role="support",
                    url=source.url,
                )
        is_known = any(source.id == name for source in sources)
        reason = f"the words are not in {locator}" if is_known else f"the store has no source {name}"
        places = (f"{s.id} {p.locator}" for s in sources for p in s.passages if find_quote(quote, p.text))
        elsewhere = next(places, "")
        return NoEvidence(query=quote, reason=f"{reason}; {elsewhere} has them" if elsewhere else reason)

    def with_references(self, text: str) -> str:
        """Append the list of the sources that the text cites, under their real titles and addresses."""
        sources = {source.id: source for source in self._sources()}
        entries = [_entry(sources[name]) for name in dict.fromkeys(_ID.findall(text)) if name in sources]
        return "\n\n".join([text.rstrip(), *(["## Sources", *entries] if entries else [])]) + "\n"

    def _sources(self) -> list[ShownSource]:
        outcomes = (outcome for _, outcome in outcomes_in(self._read()))
        return [source for outcome in outcomes if isinstance(outcome, Context) for source in outcome.sources]

    def _read(self, size: int = -1) -> str:
        try:
            with self.path.open("rb") as stream:
                text = decode(stream.read(size), errors="replace")
        except FileNotFoundError:
            return ""
        except OSError as error:
            raise TieoutError(f"{self.path}: {error.strerror or 'cannot be read'}") from error
        if text.strip() and not is_store(text):
            raise TieoutError(f"{self.path}: is not a source store")
        return text


def _entry(source: ShownSource) -> str:
    title = re.sub(r"[\\`*_\[\]<>]", lambda mark: f"\\{mark[0]}", source.title)
    return f"[{source.id}] " + ": ".join(filter(None, [title, source.url]))
