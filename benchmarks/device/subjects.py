"""What the simulator and the device are compared on, in batches that share a build."""

import itertools
import re
from collections.abc import Iterable, Iterator
from pathlib import Path

from benchmarks.device.bare_machine import ROOT
from course_kit.exercises.catalog import all_exercises
from course_kit.exercises.solutions import load_solution

SCENARIOS = ROOT / "tests" / "sim" / "scenarios"
SCENARIOS_IN_A_BATCH = 8


def batches() -> list[list[str]]:
    """Scenarios and answers take turns, so that a run cut short has some of each."""
    return _in_turns(scenario_batches(), answer_batches())


def scenario_batches() -> list[list[str]]:
    return [batch for file in scenario_files() for batch in _scenarios(file)]


def answer_batches() -> list[list[str]]:
    return _in_turns(_answers("cuda", "musa"), _answers("triton"))


def _in_turns(*queues: Iterable[list[str]]) -> list[list[str]]:
    return [batch for turn in itertools.zip_longest(*queues) for batch in turn if batch]


def scenario_files() -> list[Path]:
    return sorted(SCENARIOS.glob("*.cu"))


def _scenarios(file: Path) -> list[list[str]]:
    found = re.findall(r"(?m)^SCENARIO\((\w+)\)", file.read_text(encoding="utf-8"))
    names = [f"scenario/{file.stem}/{name}" for name in found]
    return [names[n : n + SCENARIOS_IN_A_BATCH] for n in range(0, len(names), SCENARIOS_IN_A_BATCH)]


def _answers(*languages: str) -> Iterator[list[str]]:
    for exercise in all_exercises():
        if exercise.language in languages and not exercise.simulator_only:
            solution = load_solution(exercise)
            wrong = (f"wrong/{exercise.id}/{answer.name}" for answer in solution.wrong)
            yield [f"solution/{exercise.id}/{solution.path.name}", *wrong]
