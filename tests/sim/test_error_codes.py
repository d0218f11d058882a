"""Runtime calls give a card's error codes, and a failure is a finding that can be worded."""

import re
from pathlib import Path

import pytest

from course_kit.render.explain import explain
from course_kit.spelling import respell
from tests.sim.simulate import simulate

PROGRAM = Path(__file__).parent / "error_codes.cu"


@pytest.mark.parametrize("name", re.findall(r"^SCENARIO\((\w+)\)", PROGRAM.read_text(), re.M))
def test_calls_answer_as_a_card_does(name):
    ran = simulate(PROGRAM, arguments=(name,))

    assert (ran.report.exit_code, ran.stdout) == (0, "")
    assert ran.report.errors
    assert all(explain(each).why for each in ran.report.findings)


def test_a_failed_musa_call_says_where_its_code_comes_from(tmp_path):
    source = tmp_path / "free.mu"
    source.write_text(respell("int main() { cudaStreamDestroy(0); }", "musa"))

    assert simulate(source).report.notes == ("musa-error-codes",)
