"""Inputs for a `cases.py` that a softmax passes only if it finds the true maximum."""

import numpy as np

from course_kit.exercises.cases import Array

BEYOND_EXP = 200  # `exp` of this is infinite in float32, and of its negative is 0.
# Beyond a finite stand-in for infinity. A power of two, so scaling it by log2(e) rounds nothing.
HUGE = 2.0**127


def with_peaks(rows: Array) -> Array:
    """Make the first row's last element, and the second row's first, far larger than the rest."""
    rows[0, -1] = rows[0].max() + BEYOND_EXP
    rows[1, 0] = rows[1].max() + BEYOND_EXP
    return rows


def huge_rows(cols: int) -> Array:
    """Three rows: all `-HUGE`, all `HUGE`, and all `-HUGE` but for two small values at the end."""
    rows = np.full((3, cols), -HUGE, np.float32)
    rows[1], rows[2, -2:] = HUGE, (1, -1)
    return rows


def make_scores_extreme(q: Array, k: Array) -> None:
    """Change one head's queries and keys, of up to 64 columns, to strain the last five queries.

    One scores the same with every key, and less than a mask of -1e9. One scores far below zero with
    every key, one far above with the first key, and two far above with the last, which a causal
    mask hides from one of them. High scores are equal or far apart, so rounding changes nothing.
    """
    k[:, :2] = 8, 0
    k[0, 1], k[-1, 1] = 8, -8
    q[-5] = 0
    q[-5:-3, 0] = -(2.0**37), -120
    q[-3:, 1] = -150, 150, -150
