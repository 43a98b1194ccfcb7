import random

import numpy as np
import pytest
from scipy.optimize import linear_sum_assignment

from spacy_anaphora.metrics.assignment import best_assignment


@pytest.mark.parametrize("ties", [True, False])
def test_total_equals_scipys(ties):
    rng = random.Random(0)
    for _ in range(300):
        table = np.zeros((rng.randint(1, 14), rng.randint(1, 14)))
        density = rng.random()
        for cell in np.ndindex(table.shape):
            if rng.random() < density:
                table[cell] = rng.randint(1, 3) if ties else rng.random()
        aligned = best_assignment({cell: table[cell] for cell in np.ndindex(table.shape)})
        assert len(set(aligned.values())) == len(aligned)
        assert all(table[pair] > 0 for pair in aligned.items())
        best = table[linear_sum_assignment(table, maximize=True)].sum()
        assert sum(table[pair] for pair in aligned.items()) == pytest.approx(best)
