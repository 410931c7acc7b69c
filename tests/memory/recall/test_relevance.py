from datetime import UTC, datetime
from uuid import UUID, uuid4

import numpy as np
import pytest

from memory.recall.index import Entry, Index
from memory.recall.pieces import describe_pieces
from memory.recall.query import parse_query
from memory.recall.ranking import rank
from memory.recall.signals import Evidence

NOW = datetime(2024, 5, 1, tzinfo=UTC)


@pytest.mark.parametrize(
    ("cosines", "admitted"),
    [
        pytest.param([0.17, 0.16, 0.15], 0, id="nothing comes near"),
        pytest.param([0.19] * 5, 3, id="many weak matches"),
        pytest.param([0.19, 0.14, 0.05], 2, id="a weak match and its runner-up"),
        pytest.param([0.4, 0.4, 0.3, 0.3, 0.3], 5, id="many strong matches"),
        pytest.param([0.8, 0.2, 0.14], 1, id="one far better than the rest"),
    ],
)
def test_weak_evidence_admits_only_a_few_memories(cosines, admitted):
    index = Index()
    for number, cosine in enumerate(cosines):
        (piece,) = describe_pieces(f"note {number}", said_on=NOW.date())
        index.add([Entry(uuid4(), UUID(int=number), None, NOW, number, **vars(piece), vector=np.array([cosine]))])
    query = parse_query("question", speakers=(), now=NOW)
    evidence = Evidence(query, index.match(query.wanted_terms, np.ones(1)))
    ranked = rank(evidence, np.ones(len(cosines), bool), limit=10)
    assert [each.relevant for each in ranked] == [place < admitted for place in range(len(cosines))]
