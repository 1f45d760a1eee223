from tieout.matching.aggregates import aggregate
from tieout.matching.alignment import belief
from tieout.matching.index import Index
from tieout.matching.search import Hit
from tieout.model.observation import Facet, Observation, Record


def test_the_order_of_terms_does_not_depend_on_the_hash_seed():
    record = Record("scores.json", (Facet("method", "wide mixup"), Facet("dataset", "birds")))
    stored = [Observation(0.8731, "test accuracy", record, "/accuracy", "0.8731", None)]
    found = list(belief(Index(stored, aggregate(stored, set())), [Hit(0, 1.0, 0.0)]))
    assert len(found) > 8
    assert found == sorted(found)
