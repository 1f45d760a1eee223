"""Reads what the evidence files hold of searches, pages and prose."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import islice

from msgspec.structs import replace

from tieout.errors import TieoutError
from tieout.evidence.drafts import DRAFT, Drafts
from tieout.evidence.files import EvidenceFile, Form, Unread
from tieout.matching.grouping import grouped
from tieout.model.observation import Observation
from tieout.model.retrieval import Extent, Retrieval
from tieout.sources.pdf import is_pdf, read_pdf
from tieout.sources.prose import has_phrase, is_prose
from tieout.sources.reading import are_whole_file, read_retrievals
from tieout.text.decoding import decode
from tieout.text.scripts import SCRIPT_SUFFIXES

LARGEST_SOURCES = 200_000_000
"""Bytes. Pages are held in memory, so a larger file of them is refused."""
LARGEST_PROSE = 20_000_000
"""A larger text with no sign of having been fetched is only read as a log."""
MOST_READ_TWICE = 200
"""More files of prose than this are a collection of pages, which are not read as logs too."""
_HEAD = 1 << 18
_DIGITS_IN_PROSE = 0.08
_LINE = re.compile(r"line (\d+)")


@dataclass
class Texts:
    retrievals: list[Retrieval] = field(default_factory=list)
    only_text: list[EvidenceFile] = field(default_factory=list)
    """The files that hold nothing else, and must not be read for numbers."""
    unread: list[Unread] = field(default_factory=list)


def read_texts(files: Sequence[EvidenceFile], drafts: Drafts) -> Texts:
    texts, articles = Texts(), []
    for file in files:
        try:
            found = _read(file, drafts)
        except OSError:
            continue  # the reader of numbers reports it
        if isinstance(found, Unread):
            texts.unread.append(found)
            continue
        texts.retrievals += map(_as_typed, found) if file.origin == "generated" else found
        if are_whole_file(found):
            texts.only_text.append(file)
            texts.unread += (Unread(file.path, r.damage, True) for r in found if r.damage)
        elif _is_an_article(found):
            articles.append(file)
    texts.only_text += articles if len(articles) > MOST_READ_TWICE else []
    return texts


def _read(file: EvidenceFile, drafts: Drafts) -> list[Retrieval] | Unread:
    source, suffix = file.path.as_posix(), file.suffix
    if suffix in SCRIPT_SUFFIXES or file.form is not Form.TEXT:
        return []
    with file.open() as stream:
        data = stream.read(_HEAD)
        is_a_pdf = suffix == ".pdf" or is_pdf(data)
        if file.size > 8 * _HEAD and not is_a_pdf:
            sample = read_retrievals(decode(data, errors="replace"), suffix, source)
            if not sample or (file.size > LARGEST_PROSE and not are_whole_file(sample)):
                return []
        if file.size <= LARGEST_SOURCES:  # which of a compressed file is an estimate
            data += b"".join(islice(iter(lambda: stream.read(_HEAD), b""), LARGEST_SOURCES // _HEAD))
        if max(file.size, len(data)) > LARGEST_SOURCES:
            return Unread(file.path, f"pages of over {LARGEST_SOURCES // 10**6} MB; split the file", True)
    if is_a_pdf:
        return _read_pdf(file, data, drafts)
    text = decode(data, errors="replace")
    del data
    found = [] if "\0" in text[:1000] else read_retrievals(text, suffix, source)
    has_addresses = any(excerpt.url for retrieval in found for excerpt in retrieval.excerpts)
    if found and not has_addresses and drafts.holds(text, suffix):
        return Unread(file.path, DRAFT, False)
    # An agent's saved state often holds the report itself.
    return [
        replace(
            r, excerpts=tuple(e for e in r.excerpts if e.url or not e.locator or not drafts.is_part(e.text))
        )
        for r in found
    ]


def _read_pdf(file: EvidenceFile, data: bytes, drafts: Drafts) -> list[Retrieval] | Unread:
    try:
        pages = read_pdf(data, file.path.as_posix())
    except TieoutError as error:
        return Unread(file.path, str(error), False)  # among results, most PDFs without text are plots
    text = "\n\n".join(page.text for page in pages)
    if drafts.holds(text, ".txt"):
        return Unread(file.path, DRAFT, False)
    if len(pages) == 1 and not is_prose(text):
        return Unread(file.path, "figure: numbers in images are not read", False)
    return [Retrieval(source=file.path.as_posix(), excerpts=tuple(pages), is_whole_file=True)]


def _as_typed(retrieval: Retrieval) -> Retrieval:
    """A page that an agent's notes quote was typed there too."""
    return replace(retrieval, excerpts=tuple(replace(e, extent=Extent.SYNTHESIS) for e in retrieval.excerpts))


def _is_an_article(found: Sequence[Retrieval]) -> bool:
    if len(found) != 1 or len(excerpts := found[0].excerpts) != 1 or excerpts[0].locator:
        return False
    sample = excerpts[0].text[:2_000]
    return len(re.findall(r"\d", sample)) < _DIGITS_IN_PROSE * len(sample)


def read_from_prose(
    observations: Sequence[Observation], retrievals: Sequence[Retrieval]
) -> Iterator[Observation]:
    """Yield the observations that stand in the sentences of a file that was read both ways."""
    by_source = grouped(
        (e for r in retrievals if not r.is_whole_file for e in r.excerpts), lambda e: e.source
    )
    lines = {
        source: {at: line for e in excerpts if e.line for at, line in enumerate(e.text.split("\n"), e.line)}
        for source, excerpts in by_source.items()
    }
    for observation in observations:
        if (of_file := lines.get(observation.record.source)) is None:
            continue
        number = _LINE.fullmatch(observation.locator)
        line = of_file.get(int(number[1]), "") if number else ""
        if observation.in_prose or ("|" not in line and has_phrase(line[:2_000])):
            yield observation
