"""A statement as a question to the index: its value's interval, and its words by how much they tell."""

from tieout.matching.passages import signs
from tieout.matching.passages.index import MentionIndex
from tieout.matching.passages.mentions import Mention
from tieout.matching.passages.values import Form
from tieout.matching.passages.wording import Wording
from tieout.numbers.rounding import interval

NAME = 0.8
"""The least that a name weighs. Pages that compare two products are full of both."""


class Inquiry:
    def __init__(self, index: MentionIndex, wording: Wording, tolerance: float) -> None:
        self.index, self.wording, self.statement = index, wording, wording.statement
        quantity = self.quantity = wording.amount.quantity
        self.size = abs(quantity.value)
        own = self.statement.tolerance
        self.low, self.high = interval(quantity, self.statement.bound, tolerance if own is None else own)
        self.terms = index.weighted(wording.terms)
        for name in wording.names:
            self.terms[name] = max(self.terms[name], NAME * wording.terms[name])
        self.view = index.view(
            Form(wording.unit, wording.amount.currency, quantity.scale, bool(self.statement.place))
        )
        self.nearness = index.weighted(signs.nearness(self.statement.sentence.text, *wording.amount.figure))

    def is_translated(self, mention: Mention) -> bool:
        return mention.language != self.wording.language
