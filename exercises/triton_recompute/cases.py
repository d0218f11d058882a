import numpy as np

from course_kit.exercises.cases import Budget, Call, Case, Output, floats


def cases(rng):
    for n in (1, 512, 5001):
        x, grad_y = floats(rng, 2, n)
        x[1:2], x[2:3], x[3:4] = 0, -30, 1e-4  # From these values of y, x cannot be recovered.
        y = np.exp(-x * x)
        results = [Output(y), Output(-2 * x * y * grad_y)]
        call = Call("value_and_gradient", x=x, grad_y=grad_y, returns=results)
        yield Case(f"n={n}", call, budget=Budget(bytes_written=2 * x.nbytes))
