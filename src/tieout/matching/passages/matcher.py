"""Judges the statements of one document against the library."""

from collections.abc import Mapping, Sequence, Set

from tieout.matching.formulas import Judgements
from tieout.matching.passages.arithmetic import derive
from tieout.matching.passages.cutting import passages_of
from tieout.matching.passages.hearing import Hearing, hear
from tieout.matching.passages.index import MentionIndex
from tieout.matching.passages.inquiry import Inquiry
from tieout.matching.passages.library import Library
from tieout.matching.passages.likeness import Likeness
from tieout.matching.passages.mentions import MentionReader
from tieout.matching.passages.mismatches import OPPOSITE
from tieout.matching.passages.scope import Scope
from tieout.matching.passages.shortlist import shortlist
from tieout.matching.passages.verdicts import judge
from tieout.matching.passages.weighing import Accusation, Backing, Scales, Weigher
from tieout.matching.passages.weights import scale_for
from tieout.matching.passages.wording import wordings_of
from tieout.model.retrieval import Excerpt
from tieout.model.statement import Statement


def match_passages(
    scopes: Mapping[Statement, Scope], library: Library, notes: Set[Excerpt], tolerance: float
) -> Judgements:
    """`notes` holds those of the library's excerpts that are the agent's own notes."""
    hearings = hear_all(scopes, library, notes, tolerance)
    weigher = Weigher(hearings, Scales(*map(scale_for, (Likeness, Backing, Accusation))))
    judgements: Judgements = {}
    backing = {}
    for hearing in hearings:
        statement = hearing.inquiry.statement
        judgements[statement], hit = judge(hearing, weigher)
        if hit:
            backing[statement] = hit.mention
    for hearing in hearings:
        statement = hearing.inquiry.statement
        if statement not in backing and (computed := derive(hearing, backing)):
            judgements[statement] = computed
    return judgements


def hear_all(
    scopes: Mapping[Statement, Scope], library: Library, notes: Set[Excerpt], tolerance: float
) -> list[Hearing]:
    wordings = wordings_of([*scopes])
    vocabulary = {term for wording in wordings for term in wording.terms} | OPPOSITE.keys()
    passages = [passage for excerpt in _distinct(library.excerpts) for passage in passages_of(excerpt)]
    chosen, unread = shortlist(
        passages, wordings, {s: scope.saved for s, scope in scopes.items()}, vocabulary
    )
    reader = MentionReader(vocabulary)
    index = MentionIndex([mention for passage in chosen for mention in reader.read(passage)])
    return [
        hear(Inquiry(index, w, tolerance), scopes[w.statement], notes, unread.get(w.statement, 0))
        for w in wordings
    ]


def _distinct(excerpts: Sequence[Excerpt]) -> list[Excerpt]:
    """An agent retrieves the same page again and again."""
    found: dict[object, Excerpt] = {}
    for excerpt in excerpts:
        found.setdefault(
            (excerpt.url or excerpt.source, excerpt.title, excerpt.aliases, excerpt.extent, excerpt.text),
            excerpt,
        )
    return [*found.values()]
