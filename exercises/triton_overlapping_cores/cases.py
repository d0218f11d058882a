from course_kit.exercises.cases import Budget, Case, Launch, Output, ceil_div, floats


def cases(rng):
    for n, share in ((1024, 512), (1200, 600), (7, 3), (3, 1), (1, 700), (5000, 769)):
        x = floats(rng, n)
        launch = Launch(
            "halve", ceil_div(n, share), x=x, out=Output(x / 2), n=n, share=share, TILE=256
        )
        yield Case(f"n={n}, share={share}", launch, budget=Budget(bytes_written=x.nbytes))
