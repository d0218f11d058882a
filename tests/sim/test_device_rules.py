"""What is said of a device's rules, beyond the findings that scenarios/device_rules.cu marks."""

from pathlib import Path

import pytest

from course_kit.findings import ALL_KINDS, Buffer
from course_kit.render.explain import explain
from course_kit.sim.overflow import overflowed_index
from tests.render.examples import at, finding, thread
from tests.sim.simulate import simulate

SCENARIOS = Path(__file__).parent / "scenarios"
RULES = SCENARIOS / "device_rules.cu"


@pytest.mark.parametrize(
    ("name", "words"),
    [
        ("shift_by_the_width", "shifts a 32-bit number by 32 bits"),
        ("over_the_bounds", "256 threads in a block, but the `__launch_bounds__` of `bounded`"),
        ("deep_recursion", "65 calls deep, which does not fit its stack"),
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
