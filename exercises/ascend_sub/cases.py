from course_kit.exercises.cases import Budget, Case, Launch, Output, floats


def cases(rng):
    for cores, rows, cols in (
        (1, 1, 1),
        (2, 9, 13),
        (1, 67, 72),
        (48, 5, 781),
        (4, 5, 4091),
        (3, 7, 4096),
    ):
        x, b = floats(rng, rows, cols), floats(rng, cols)
        launch = Launch("subtract_row", cores, x=x, b=b, y=Output(x - b), rows=rows, cols=cols)
        budget = Budget(bytes_read=x.nbytes + cores * b.nbytes)
        yield Case(f"cores={cores} shape={rows}x{cols}", launch, budget=budget)
