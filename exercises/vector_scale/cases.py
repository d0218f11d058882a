from course_kit.exercises.cases import Case, Launch, Output, ceil_div, floats


def cases(rng):
    for n, block in (
        (1, 256),
        (3, 1),
        (11, 4),
        (256, 256),
        (1000, 256),
        (1000, 96),
        (1025, 1024),
        (100_003, 512),
    ):
        x, factor = floats(rng, n), float(rng.choice([-2.5, 0.75, 3.25]))
        y = Output(x * factor)
        launch = Launch("vector_scale", ceil_div(n, block), block, x=x, y=y, factor=factor, n=n)
        yield Case(f"n={n}, blocks of {block}", launch)
