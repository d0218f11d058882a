from course_kit.exercises.cases import Budget, Case, Launch, Output, ceil_div, floats


def cases(rng):
    for rows, columns in ((1, 1), (5, 40), (32, 33), (33, 32), (70, 33), (64, 96)):
        matrix = floats(rng, rows, columns)
        grid = (ceil_div(columns, 32), ceil_div(rows, 32))
        arrays = {"in": matrix, "out": Output(matrix.T)}
        launch = Launch("transpose", grid, (32, 32), **arrays, rows=rows, columns=columns)
        budget = Budget(efficiency=1, bank_conflicts=0) if rows % 32 == columns % 32 == 0 else None
        yield Case(f"{rows} x {columns}", launch, budget=budget)
