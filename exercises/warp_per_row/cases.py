import numpy as np

from course_kit.exercises.cases import Budget, Case, Launch, Output, floats


def cases(rng):
    lean = Budget(efficiency=0.9, barriers=0, atomics=0)
    for chip, lanes in (("sm_90", 32), ("mp_22", 128)):
        for rows, columns, budget in (
            (3, 7, None),
            (33, lanes + 1, None),
            (3, 1101, None),
            (19, 256, lean),
        ):
            x = floats(rng, rows, columns) - 10
            x[range(rows), 5 * np.arange(rows) % columns] += 5  # The largest moves along.
            x[0, -1] = 2.5
            x[1] *= 1e37
            x[2, 0] = -1
            x[3:4] = np.finfo(np.float32).min
            largest = Output(x.max(axis=1), rtol=0, atol=0)
            launch = Launch("row_max", 2, 256, x=x, largest=largest, rows=rows, columns=columns)
            yield Case(f"{rows} x {columns}, {lanes} lanes", launch, chip=chip, budget=budget)
