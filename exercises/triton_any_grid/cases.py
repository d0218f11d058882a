from course_kit.exercises.cases import Budget, Case, Launch, Output, floats


def cases(rng):
    for n, programs in ((1, 1), (300, 40), (2048, 3), (3000, 2), (9001, 7), (30_000, 48)):
        x = floats(rng, n)
        x[1:2], x[2:3] = 3e38, -3e38
        limit = 0.5 if programs % 2 else 1.25
        out = Output(x.clip(-limit, limit))
        launch = Launch("clip", programs, x=x, out=out, limit=limit, n=n, TILE=512)
        yield Case(f"n={n}, grid={programs}", launch, budget=Budget(bytes_read=x.nbytes))
