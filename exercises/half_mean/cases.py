import numpy as np

from course_kit.exercises.cases import Budget, Case, Launch, Output, floats


def case(name, x, **options):
    exact = x.astype(float)
    mean = Output(np.float32(exact.mean(axis=1)), atol=1e-5 * abs(exact).mean(axis=1))
    return Case(name, Launch("row_mean", len(x), 64, x=x, mean=mean, columns=x.shape[1]), **options)


def cases(rng):
    yield case("one pair", np.float16([[1, -4]]))
    yield case("3 x 1,002", floats(rng, 3, 1002, dtype=np.float16))
    yield case("values near 60,000", np.float16(60_000 + 500 * floats(rng, 2, 200)))
    yield case("values near -60,000", np.float16(-60_000 + 500 * floats(rng, 5, 130)))
    yield case("2 x 8,198, small values", np.float16(1e-4 * (1 + floats(rng, 2, 8198))))
    long_row = floats(rng, 1, 4096, dtype=np.float16)
    yield case("1 x 4,096", long_row, chip="sm_90", budget=Budget(load_requests=64))
