import numpy as np

from course_kit.exercises.cases import Call, Case, Output, ceil_div, floats


def within_budget(n):
    def judge(costs):
        largest_share, waits = costs
        if largest_share > ceil_div(n, 4):
            return f"One stream gets {largest_share} elements, and the budget is {ceil_div(n, 4)}."
        if waits:
            return (
                "The host waits for a kernel. Look for a synchronize, or a copy without a stream."
            )
        return None

    return judge


def cases(rng):
    for n in (1, 5, 6, 1024, 1027, 4097):
        x = floats(rng, n)
        costs = Output(np.zeros(2, np.int32), judge=within_budget(n))
        yield Case(f"n={n}", Call("process", x=Output(2 * x + 1, start=x), costs=costs))
