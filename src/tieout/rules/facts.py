"""What a rule may look at, and how it reports."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from tieout.model.document import Span
from tieout.model.judgement import Judgement
from tieout.model.observation import Observation
from tieout.model.statement import Sentence, Statement


class Facts(NamedTuple):
    """One document and the evidence."""

    statements: Sequence[Statement]
    sentences: Sequence[Sentence]
    judgements: Mapping[Statement, Judgement]
    observations: Sequence[Observation]


class Breach(NamedTuple):
    span: Span
    message: str
