"""Tries to compute each result that no single observation backs."""

from collections.abc import Collection, Mapping

from tieout.matching import columns, company, pairs, sentence_arithmetic
from tieout.matching.changes import note_changes
from tieout.matching.comparisons import Comparisons
from tieout.matching.formulas import Judgements
from tieout.matching.grouping import grouped
from tieout.matching.index import Index
from tieout.matching.neighbours import PASSAGE_REACH
from tieout.matching.search import Search
from tieout.matching.siblings import Siblings
from tieout.matching.significance import Significance, figure_claimed
from tieout.model.judgement import Doubt, Judgement
from tieout.model.statement import Statement, Terms

_LOOK_AHEAD = 4


def derive_all(
    index: Index,
    searches: Mapping[Statement, Search],
    suggested: Mapping[Statement, Terms],
    mentioned: Collection[str],
    judgements: Judgements,
) -> None:
    """Work through the document in order, so that a derived number can be an operand of the next."""
    siblings, significance = Siblings(index), Significance(index, list(searches), mentioned)
    sentences = grouped(searches, lambda s: s.sentence)
    results = [statement for statement in searches if statement.kind == "result" and statement in suggested]
    columns.derive([searches[statement] for statement in results], suggested, judgements)
    comparisons = Comparisons(searches, judgements)

    def derived(search: Search, around: list[Statement]) -> Judgement | None:
        statement = search.statement
        found = sentence_arithmetic.derive(search, around, judgements) or pairs.complement(search)
        if found is None and figure_claimed(search):
            return significance.derive(search, sentences[statement.sentence], judgements)
        # Some pair of values gives almost any bare number, so a pair may not rescue one that has a rival.
        may_be_a_pair = (
            search.is_change or statement.quantity.unit or judgements[statement].doubt is not Doubt.RIVAL
        )
        if may_be_a_pair and (found is None or found.verdict == "unsupported"):
            paired = pairs.derive(search, siblings, suggested[statement])
            if paired and not comparisons.names_another_pair(statement, paired):
                return paired
            return comparisons.derive(search) or found
        return found

    for passage in grouped(searches, lambda s: s.sentence if s.place else s.sentence.passage).values():
        for at, statement in enumerate(passage):
            before, sentence = judgements[statement], sentences[statement.sentence]
            if statement.kind == "result" and not before.passed and before.doubt is not Doubt.OPERAND:
                around = [
                    *dict.fromkeys((*sentence, *passage[max(0, at - PASSAGE_REACH) : at + _LOOK_AHEAD]))
                ]
                found = derived(searches[statement], around)
                if found and (
                    found.passed or before.doubt is not Doubt.RIVAL or found.doubt is Doubt.OPERAND
                ):
                    judgements[statement] = found
    company.doubt_lone_matches(results, judgements)
    for sentence in sentences.values():
        if not sentence[0].place:
            note_changes(sentence, searches, judgements)
