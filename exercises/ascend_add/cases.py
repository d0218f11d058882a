from course_kit.exercises.cases import Budget, Case, Launch, Output, floats


def cases(rng):
    for cores, n in ((1, 1), (48, 13), (2, 2048), (1, 4168), (3, 5003), (8, 8193), (2, 300_007)):
        x, y = floats(rng, 2, n)
        launch = Launch("add", cores, x=x, y=y, z=Output(x + y), n=n)
        yield Case(f"cores={cores} n={n}", launch, budget=Budget(bytes_read=2 * x.nbytes))
