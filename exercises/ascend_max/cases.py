from course_kit.exercises.cases import Case, Launch, Output, Scratch, floats


def cases(rng):
    for cores, n, shift, place in (
        (1, 5, -20, 3),
        (4, 4097, 0, -1),
        (48, 3001, -20, 2047),
        (2, 100_003, -1e38, 0),
    ):
        x = floats(rng, n)
        x[place] = x.max() + 1
        x = x * max(1, -shift / 20) + shift
        partial = Scratch(cores)
        yield Case(
            f"cores={cores} n={n}",
            Launch("largest", cores, x=x, out=partial, n=n),
            Launch("largest", 1, x=partial, out=Output([x.max()], rtol=0, atol=0), n=cores),
        )
