"""Inputs for a `cases.py` that a softmax passes only if it finds the true maximum."""

from course_kit.exercises.cases import Array

BEYOND_EXP = 200  # `exp` of this is infinite in float32, and of its negative is 0.


def with_peaks(rows: Array) -> Array:
    """Make the first row's last element, and the second row's first, far larger than the rest."""
    rows[0, -1] = rows[0].max() + BEYOND_EXP
    rows[1, 0] = rows[1].max() + BEYOND_EXP
    return rows


def make_scores_extreme(q: Array, k: Array) -> None:
    """Change one head's queries and keys, of up to 64 columns, to strain the last four queries.

    One scores far below zero with every key, one far above with the first key, and two far above
    with the last, which a causal mask hides from one of them. No two high scores are close, so
    rounding does not change the result.
    """
    k[:, :2] = 8, 0
    k[0, 1], k[-1, 1] = 8, -8
    q[-4, 0] = -120
    q[-3:, 1] = -150, 150, -150
