import numpy as np

from course_kit.exercises.cases import Budget, Case, Launch, Output


def cases(rng):
    edges = [0, 1, 2499, 2500, 4999, 5000, 7167, 7168, 9998, 9999]
    for name, values, budget in (
        ("one value", [9999], None),
        ("spread out", rng.permutation(10_001) % 10_000, None),
        ("ten bins", rng.choice(edges, 4000), Budget(atomics=20)),
        # Each block sees more than 16 bits can count.
        ("one bin", np.full(132_001, 5000), None),
    ):
        counts = Output(np.int32(np.bincount(values, minlength=10_000)), start=0)
        launch = Launch("histogram", 2, 256, x=np.int32(values), counts=counts, n=len(values))
        yield Case(f"{name}, on mp_21", launch, chip="mp_21", budget=budget)
