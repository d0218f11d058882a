import numpy as np

from course_kit.exercises.cases import Budget, Case, Launch, Output, floats


def cases(rng):
    for cores, n in ((1, 1), (48, 1025), (1, 2048), (7, 7240), (4, 9001), (2, 60_007)):
        x, y = floats(rng, 2, n)
        x[-1], y[-1] = 2, -3  # The last product is too large to lose.
        products = x.astype(np.float64) * y
        out = Output(np.float32([products.sum()]), start=0, atol=1e-6 * np.abs(products).sum())
        yield Case(
            f"cores={cores} n={n}",
            Launch("dot", cores, x=x, y=y, out=out, n=n),
            budget=Budget(store_requests=cores, scalar_accesses=0),
        )
