"""Seeded simulations. `scripts/simulate_statistics.py` runs more cases, more often."""

import math

import pytest

from scripts.simulate_statistics import FOUR, SIX, Field, coverage, sprt_errors


@pytest.mark.parametrize(
    ("field", "runs"),
    [
        (Field((0, 100), 100), 1200),
        (Field((0, 20), 10_000), 500),
        (Field(SIX, 100, luck=0.1, form=0.5), 400),
        (Field(FOUR, 100, seats=4), 500),
    ],
)
@pytest.mark.long
def test_intervals_cover_93_to_97_percent(field, runs):
    ratings, head_to_head, _ = coverage(field, runs, seed=1)
    assert 0.93 <= ratings <= 0.97
    assert 0.93 <= head_to_head <= 0.97


@pytest.mark.parametrize(
    "field",
    [
        Field((0, 800), 100),
        Field((0, 550), 100, luck=0, form=0.9),
        Field(range(0, 4000, 800), 100),
        Field((*FOUR, 750), 100, gauntlet=True),
    ],
)
def test_lopsided_fields_cover_at_least_93_percent(field):
    assert min(coverage(field, 200, seed=1)) >= 0.93


def test_sprt_errors_are_within_alpha_and_beta():
    runs, alpha, beta = 400, 0.05, 0.1
    *errors, _ = sprt_errors((0, 40, alpha, beta), 0.36, runs, seed=1)
    for error, limit in zip(errors, (alpha, beta), strict=True):
        assert error <= limit + 2 * math.sqrt(limit * (1 - limit) / runs)
