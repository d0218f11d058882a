"""What is said of a device's rules, beyond the findings that scenarios/device_rules.cu marks."""

import re
import subprocess
from pathlib import Path

import pytest

from course_kit.chips import find_chip
from course_kit.findings import ALL_KINDS, Buffer
from course_kit.render.explain import explain
from course_kit.sim.overflow import overflowed_index
from course_kit.sim.rewrite.translate import translate
from tests.render.examples import at, finding, thread
from tests.sim.simulate import simulate

SCENARIOS = Path(__file__).parent / "scenarios"
RULES = SCENARIOS / "device_rules.cu"


@pytest.mark.parametrize(
    ("name", "words"),
    [
        ("shift_by_the_width", "shifts a 32-bit number by 32 bits"),
        ("over_the_bounds", "256 threads in a block, but the `__launch_bounds__` of `bounded`"),
        ("deep_recursion", "64 calls deep, which does not fit its stack"),
        ("address_from_host", "an address that was taken on the host"),
        ("restrict_in_place", "`out` and `in` reach the same memory"),
        ("host_operator", "runs `operator()`, which is a host function"),
        ("product_overflows", "usually comes from a product"),
        ("remainder_is_negative", "`%` keeps the sign"),
    ],
)
def test_the_cause_is_named(name, words):
    said = explain(simulate(RULES, arguments=(name,)).report.findings[0])

    assert words in f"{said.headline} {said.why}"


@pytest.mark.parametrize(
    ("name", "notes"),
    [
        ("recursion_that_fits", ("stack-unknown",)),
        ("restrict_into_a_helper", ("restrict-unfollowed",)),
        ("restrict_on_two_halves", ()),
    ],
)
def test_what_is_not_checked_is_said(name, notes):
    assert simulate(RULES, arguments=(name,)).report.notes == notes


def test_an_index_that_wrapped_within_a_large_buffer_is_given_as_it_was_meant():
    rows = Buffer("rows", "global", 4 * 3_000_000_000)
    wrapped = finding("out-of-bounds", "overrun", thread(), **at(rows, 4 * (2_500_000_000 - 2**32)))
    neighbour = finding("out-of-bounds", "overrun", thread(), **at(rows, -4))

    assert overflowed_index(wrapped, "") == {
        "diagnosis": "index-overflow",
        "intended": 2_500_000_000,
    }
    assert overflowed_index(neighbour, "") is None


# Whether nvcc 13 gives the function a stack frame, where it does not make a loop of it.
RECURSIONS = {
    "return 1 + f(x, x[n]);": False,
    "return n * f(x, n - 1);": False,
    "int rest = f(x, n - 1); return rest + x[n];": False,
    "x[n] = 1; return f(x, n - 1);": False,
    "return (x[n] + f(x, n - 1)) % 97;": True,
    "return f(x, n - 1) * 31 + x[n];": True,
    "return x[n] - f(x, n - 1);": True,
    "return max(x[n], f(x, n - 1));": True,
    "int rest = f(x, n - 1); return x[n] > rest ? x[n] : rest;": True,
    "int a[2] = {n, x[n & 1]}; return *x + f(a, n - 1);": True,
    "volatile int a[4]; a[n & 3] = n; int rest = f(x, n - 1); return rest + a[*x];": True,
    "return x[n] = f(x, x[n]);": True,
    "return f(x, x[n]) + f(x, n - 1);": True,
    "for (int i = 0; i < n; ++i) f(x, x[i]); x[n]++; return 0;": True,
}


def recursive(body):
    return f"__device__ int f(int* x, int n) {{ if (!n) return 1; {body} }}\n"


@pytest.mark.parametrize(("body", "has_frame"), RECURSIONS.items())
def test_only_a_recursion_that_cannot_be_a_loop_counts_against_the_stack(body, has_frame):
    rewritten = translate(recursive(body), lambda name: False, find_chip("sm_90"))

    assert "__ck::recurse(" in rewritten
    assert ("__ck::recurse(1," in rewritten) == has_frame


@pytest.mark.slow
@pytest.mark.needs("nvcc")
def test_nvcc_gives_the_same_recursions_a_frame(tmp_path):
    kernel = "__global__ void k(int* x, int n) { *x = f(x, n); }"
    spaces = (f"namespace n{i:02} {{ {recursive(b)} {kernel} }}" for i, b in enumerate(RECURSIONS))
    (tmp_path / "test.cu").write_text("\n".join(spaces))
    command = ["nvcc", "-arch=sm_90", "-cubin", "-Xptxas", "-v", "test.cu"]

    log = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, check=True).stderr

    frames = dict(re.findall(r"for _ZN3n(\d\d)1f\w+\s+(\d+) bytes stack", log))
    found = [int(frames.get(f"{i:02}", 0)) >= 16 for i in range(len(RECURSIONS))]
    assert found == list(RECURSIONS.values())


def test_a_kernel_whose_template_arguments_differ_between_the_sides_is_refused():
    report = simulate("""
        template <int kArchitecture> __global__ void k() {}
        #ifdef __CUDA_ARCH__
        #define CHOSEN 1
        #else
        #define CHOSEN 0
        #endif
        int main() { k<CHOSEN><<<1, 1>>>(); }""").report

    assert report.unsupported.startswith("test.cu:8: kernels whose template arguments differ")


def test_a_class_that_differs_between_the_sides_is_refused():
    report = simulate("""
        #ifdef __CUDA_ARCH__
        constexpr int kSize = 2;
        #else
        constexpr int kSize = 4;
        #endif
        struct Tile { float cells[kSize]; };
        __global__ void k(Tile tile) {}
        int main() { k<<<1, 1>>>(Tile{}); }""").report

    assert report.unsupported.startswith("test.cu:7: classes whose fields differ")


@pytest.mark.slow
@pytest.mark.needs("clang++")
def test_with_clang_the_report_claims_only_what_was_checked(monkeypatch):
    wide = "__global__ void k(float4* x) { *x = {}; }\nint main() {}"
    assert simulate(wide).report.checked == ALL_KINDS
    monkeypatch.setenv("COURSE_KIT_CXX", "clang++")

    report = simulate(wide).report

    assert set(ALL_KINDS) - set(report.checked) == {"misaligned"}
    assert report.notes == ("clang-alignment",)
    assert simulate(wide.replace("float4", "float")).report.checked == ALL_KINDS
