import numpy as np

from course_kit.exercises.cases import Call, Case, Output, floats


def cases(rng):
    vectors = {
        "mixed signs": floats(rng, 20_001),
        "all negative": -1 - abs(floats(rng, 30)),
        "all positive": 1 + abs(floats(rng, 500)),
        "one element": floats(rng, 1),
        "rising": np.arange(1025, dtype=np.float32) - 500,
        "falling": 500 - np.arange(1025, dtype=np.float32),
        "extremes side by side": np.array([0, 9, -9, 1], np.float32),
        "far above zero": np.linspace(2e38, 3e38, 600, dtype=np.float32),
        "far below zero": np.linspace(-2e38, -3e38, 600, dtype=np.float32),
    }
    for name, x in vectors.items():
        yield Case(name, Call("spread", x=x, returns=Output(x.max() - x.min())))
