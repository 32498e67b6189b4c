"""Heat maps."""

from collections import Counter
from pathlib import Path
from typing import Any

import pytest
import tilecount as tc


@pytest.mark.parametrize(
    "problem",
    [
        {"board": "3x4", "tiles": "L3,domino", "optional": (0, 0)},
        {"board": "2x2x3", "tiles": "1x1x2", "place": "##@0,0,0"},
        {"board": "3x3", "squares": [1, 2], "fewest": True},
    ],
)
def test_the_counts_are_those_of_a_listing(problem: dict[str, Any]) -> None:
    listed = Counter(piece for tiling in tc.tilings(**problem) for piece in tiling.pieces)
    placements = tc.heat(**problem).placements
    assert {(it.name, it.cells, it.placed): it.count for it in placements if it.count} == listed


def test_a_rough_map_has_shares_and_a_picture(tmp_path: Path) -> None:
    exact, rough = (tc.heat("12x12", squares=[1, 2], by="2x2", exact=it) for it in (True, False))
    assert (exact.count, rough.count) == (tc.count("12x12", squares=[1, 2]), None)
    assert rough.shares == pytest.approx(exact.shares, abs=1e-4)
    assert str(rough).split()[0] == f"{exact.shares[0, 0]:.3f}"
    rough.save(tmp_path / "heat.svg")
    assert (tmp_path / "heat.svg").read_text(encoding="utf-8") == rough.svg()
