"""Random kernels with one known fault, or none, get that finding on its line and no other error.

Each kernel takes a value that only the first `n` threads have, passes it through a few steps, and
uses it under a guard. All of them share one compile.
"""

import random
from dataclasses import dataclass, field
from itertools import cycle, product

import pytest

from course_kit.sim import records
from tests.sim.simulate import simulate

SEED = 11
# The lines that give `v`. The last is the first read of an undefined value.
SOURCES = {
    "global": ["int v = partly[t];"],
    "host": ["int v = uploaded[t];"],
    "shared": ["if (t < n) spare[t] = in[t];", "__syncthreads();", "int v = spare[t];"],
    "local": ["int own;", "if (t < n) own = in[t];", "int v = own;"],
    "shuffle": [
        "int v = in[t]; const unsigned have = __ballot_sync(~0u, t < n);",
        "if (t >= n) v = __shfl_sync(~have, v, 0);",
    ],
}
# After any of these, in any order, `v` can still be on either side of 50.
STEPS = [
    "v += t % 3;",
    "v = max(v, 10);",
    "v = min(v, 90);",
    "v = fmaxf(fminf(v, 1e6f), -1e6f);",
    "v = (v > 50) * 100;",
    "v = __shfl_sync(~0u, v, t);",
    "{ int pair[2] = {v, v}; v = pair[in[t] % 2]; }",
]
USES = {
    "result": "out[t] = v;",
    "sum": "atomicAdd(out, v);",
    "address": "out[t] = in[v > 50];",
    "branch": "if (v > 50) out[t] = 0;",
}
# The second warp reads the first's slots. A fault replaces one line, and says which are blamed.
EXCHANGE = {
    "store": "tile[t] = v;",
    "wait": "__syncthreads();",
    "load": "v = tile[t] + tile[t % 32] % 2;",
    "more": "v += in[63 - t] % 2;",
}
FAULTS = [
    ("race", "wait", "__syncwarp();", {"store", "load"}),
    ("barrier-divergence", "wait", "if (t % 2) __syncthreads(); else __syncthreads();", {"wait"}),
    ("out-of-bounds", "more", "v += in[64 - t] % 2;", {"more"}),
    ("out-of-bounds", "more", "v += in[62 - t] % 2;", {"more"}),
    ("misaligned", "more", "v += *(const int*)((const char*)in + 2) % 2;", {"more"}),
    ("use-after-free", "more", "v += freed[t] % 2;", {"more"}),
]
MAIN = """
int main(int, char** words) {
  const int n = atoi(words[2]);
  int *in, *partly, *uploaded, *freed, *out, *host = new int[64], results[64];
  for (int** each : {&in, &partly, &uploaded, &freed, &out}) cudaMalloc(each, 256);
  for (int i = 0; i < n; ++i) host[i] = i * 37 % 100;
  cudaMemcpy(partly, host, 4 * n, cudaMemcpyHostToDevice);
  cudaMemcpy(uploaded, host, 256, cudaMemcpyHostToDevice);
  for (int i = n; i < 64; ++i) host[i] = i;
  cudaMemcpy(in, host, 256, cudaMemcpyHostToDevice);
  cudaMemset(out, 0, 256);
  cudaFree(freed);
  kernels[atoi(words[1])]<<<1, 64>>>(in, partly, uploaded, freed, out, n);
  if (!cudaMemcpy(results, out, 256, cudaMemcpyDeviceToHost)) {
    for (const int each : results) printf("%d ", each);
  }
  for (int* each : {in, partly, uploaded, out}) cudaFree(each);
}
"""


@dataclass
class Kernel:
    number: int
    n: int
    kind: str | None
    lines: set[int] = field(default_factory=set)  # where its finding may be
    text: str = ""


def generate():
    rng = random.Random(SEED)
    pairs = list(product(SOURCES, USES))
    plans = [(*pair, fault) for pair in pairs for fault in (None, "uninitialized")]
    plans += [(*rng.choice(pairs), fault) for fault in FAULTS * 2]
    lines, kernels = ["#include <initializer_list>"], []
    for number, ((source, use, fault), past) in enumerate(zip(plans, cycle([1, 1, 9, 2, 30]))):
        is_undefined = fault == "uninitialized"
        kind, place, wrong, blamed = fault if isinstance(fault, tuple) else (fault, "", "", ())
        kernel = Kernel(number, rng.randrange(33, 63), kind)
        first = len(lines)
        lines.append(
            f"__global__ void k{number}(const int* in, const int* partly, const int* uploaded,"
            " const int* freed, int* out, int n) { __shared__ int tile[64], spare[64];"
            " const int t = threadIdx.x;"
        )
        lines += SOURCES[source]
        kernel.lines |= {len(lines)} if is_undefined else set()
        lines += rng.choices(STEPS, k=rng.randrange(4))
        for name, line in EXCHANGE.items():
            lines.append(wrong if name == place else line)
            kernel.lines |= {len(lines)} if name in blamed else set()
        lines += rng.choices(STEPS, k=rng.randrange(3))
        lines.append(f"if (t < n + {past * is_undefined}) {{ {USES[use]} }} }}")
        kernel.text = "\n".join(lines[first:])
        kernels.append(kernel)
    table = ", ".join(f"k{kernel.number}" for kernel in kernels)
    return "\n".join([*lines, f"decltype(&k0) kernels[] = {{{table}}};", MAIN]), kernels


SOURCE, KERNELS = generate()


def assert_verdict(kernel):
    arguments = (str(kernel.number), str(kernel.n))
    report = simulate(SOURCE, arguments=arguments, seed=kernel.number % 3).report

    assert (report.compile_error, report.exit_code) == ("", 0), kernel.text
    assert [each.kind for each in report.errors] == [kernel.kind] * bool(kernel.kind), kernel.text
    assert all(each.place.line in kernel.lines for each in report.errors), kernel.text


def test_every_kernel_gets_the_finding_that_was_planted():
    for kernel in KERNELS:
        assert_verdict(kernel)


@pytest.mark.parametrize(("reached", "kind"), [("nothing", "uninitialized"), ("result", None)])
def test_the_property_fails_if_values_are_not_followed(monkeypatch, reached, kind):
    settled = records.settled

    def always_alike(all_records):
        return settled([{**each, "reached": reached} for each in all_records])

    monkeypatch.setattr(records, "settled", always_alike)

    with pytest.raises(AssertionError):
        assert_verdict(next(kernel for kernel in KERNELS if kernel.kind == kind))
