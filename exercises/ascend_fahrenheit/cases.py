from course_kit.exercises.cases import Budget, Case, Launch, Output, floats


def cases(rng):
    for cores, count in ((1, 16), (48, 80), (2, 4080), (8, 4096)):
        x = 20 * floats(rng, cores * count)
        y = Output(1.8 * x + 32, atol=1e-4)
        yield Case(
            f"cores={cores} count={count}",
            Launch("fahrenheit", cores, x=x, y=y, count=count),
            budget=Budget(scalar_accesses=0, requests=2 * cores, vector_instructions=2 * cores),
        )
