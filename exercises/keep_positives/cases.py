import numpy as np

from course_kit.exercises.cases import Case, Launch, Output, ceil_div, floats


def case(x):
    positives = np.sort(x[x > 0])

    def in_any_order(kept):
        if np.array_equal(np.sort(kept[: positives.size]), positives):
            return None
        return f"The first {positives.size} elements are not the positive elements of `x`."

    kept = Output(x, start=0, judge=in_any_order)
    count = Output(np.int32([positives.size]), start=0)
    launch = Launch(
        "keep_positives", ceil_div(x.size, 256), 256, x=x, kept=kept, count=count, n=x.size
    )
    return Case(f"n={x.size}", launch)


def cases(rng):
    yield case(np.float32([2.5]))
    yield case(np.float32([-1, 3, 0, 1e-30, -0.0, 3, 3e38, -3e38]))
    yield case(-abs(floats(rng, 33)))
    yield case(np.full(257, 0.25, np.float32))
    for n in (1000, 100_003):
        yield case(np.append(floats(rng, n - 1), np.float32(0.5)))
