import numpy as np

from course_kit.exercises.cases import Budget, Case, Launch, Output


def cases(rng):
    ones = np.ones((32, 32), np.int32)
    mixed = rng.integers(-99, 99, (32, 32), dtype=np.int32)
    for name, x, budget in (
        ("all ones", ones, None),
        ("random", mixed, Budget(bank_conflicts=0, efficiency=1)),
        ("large values", 600_001 * mixed, None),
    ):
        sums = Output(x.cumsum(axis=1, dtype=np.int32))
        yield Case(name, Launch("running_sums", 1, (32, 32), x=x, sums=sums), budget=budget)
