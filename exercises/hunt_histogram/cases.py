import numpy as np

from course_kit.exercises.cases import Call, Case, Output


def cases(rng):
    mostly_nines = np.minimum(rng.integers(0, 30, 100_003), 9)  # More than 16 bits can count.
    for digits in ([7], [1, 9, 1, 0, 1], [0] * 257, rng.integers(0, 10, 1000), mostly_nines):
        digits = np.array(digits, np.int32)
        counts = Output(np.bincount(digits, minlength=10).astype(np.int32))
        yield Case(
            f"n={digits.size}", Call("count_digits", digits=digits, h_counts=counts, n=digits.size)
        )
