import numpy as np

from course_kit.exercises.cases import Call, Case, Output


def cases(rng):
    vectors = {
        "one element": [7],
        "a tie": [1, 9, 4, 9, 9, 2],
        "all negative": rng.permutation(1000) - 2000,
        "the first of 5,000": -np.arange(5000),
        "the last of 70,001": np.arange(70_001),
        "many ties": rng.integers(0, 50, 20_000),
        "a tie at the end": np.minimum(np.arange(3000), 2990),
        "all the smallest integer": [-(2**31)] * 300,
        "large and close": 2**31 - 1 - rng.permutation(60),
        "the whole range": rng.integers(-(2**31), 2**31, 777),
    }
    for name, values in vectors.items():
        x = np.array(values, np.int32)
        yield Case(name, Call("first_peak", x=x, returns=Output(np.int32(x.argmax()))))
