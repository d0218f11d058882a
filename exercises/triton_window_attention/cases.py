import numpy as np

from course_kit.exercises.cases import Budget, Case, Launch, Output, floats
from course_kit.exercises.inputs import make_scores_extreme

TILE, D = 32, 16


def cases(rng):
    for n, window in ((1, 1), (50, 100), (70, 2), (96, 32), (100, 1), (150, 34), (200, 33)):
        q, k, v = floats(rng, 3, n, D)
        if n == 50:
            make_scores_extreme(q, k)
        i, j = np.ogrid[:n, :n]
        seen = (j <= i) & (j > i - window)
        scores = np.where(seen, q.astype(float) @ k.T * D**-0.5, -np.inf)
        powers = np.exp(scores - scores.max(axis=1, keepdims=True))
        out = Output(np.float32(powers @ v / powers.sum(axis=1, keepdims=True)), atol=1e-4)
        tiles = [slice(start, start + TILE) for start in range(0, n, TILE)]
        needed = sum(
            2 * k[keys].nbytes for rows in tiles for keys in tiles if seen[rows, keys].any()
        )
        launch = Launch(
            "window_attention",
            len(tiles),
            q=q,
            k=k,
            v=v,
            out=out,
            n=n,
            window=window,
            D=D,
            TILE=TILE,
        )
        yield Case(f"n={n}, window={window}", launch, budget=Budget(bytes_read=q.nbytes + needed))
