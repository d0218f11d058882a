import numpy as np

from course_kit.exercises.cases import Call, Case, Output, floats


def cases(rng):
    for n, step in ((1, 1), (512, 1), (600, 0), (700, 3), (5001, 1)):
        x = 3 * floats(rng, n)
        x[1:2], x[2:3] = 0, -1e15
        grad_y = floats(rng, n * step)[::step] if step else np.broadcast_to(floats(rng, 1), n)
        results = [Output(x / (1 + abs(x))), Output(grad_y / (1 + abs(x)) ** 2)]
        call = Call("value_and_gradient", x=x, grad_y=grad_y, returns=results)
        yield Case(f"n={n}, grad_y of stride {step}", call)
