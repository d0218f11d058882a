import numpy as np

from course_kit.exercises.cases import Call, Case, Output, floats


def cases(rng):
    for n in (1, 200, 257, 1000, 1024, 3 * 2**15 + 1):
        a, b = floats(rng, 2, n)
        a[-1], b[-1] = 2, -3  # The last product is too large to lose.
        products = a.astype(np.float64) * b
        result = Output(np.float32([products.sum()]), rtol=0, atol=1e-5 * abs(products).sum())
        yield Case(f"n={n}", Call("dot", a=a, b=b, result=result, n=n))
