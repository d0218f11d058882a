from course_kit.exercises.cases import Case, Launch, Output, floats


def cases(rng):
    for n, blocks, threads in (
        (1, 2, 4),
        (5, 1, 1),
        (20, 2, 4),
        (97, 3, 1),
        (1000, 4, 256),
        (1000, 3, 50),
        (3073, 3, 1024),
        (100_003, 8, 128),
    ):
        x, y = floats(rng, 2, n)
        a = -1.5 if blocks % 2 else 0.75
        result = Output(a * x + y, start=y)
        launch = Launch("scale_and_add", blocks, threads, a=a, x=x, y=result, n=n)
        yield Case(f"n={n}, <<<{blocks}, {threads}>>>", launch)
