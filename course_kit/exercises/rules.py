"""Hold an answer with the right values to the rules that its exercise.toml states."""

from collections.abc import Callable, Sequence
from dataclasses import replace

from course_kit.counters.read import from_report
from course_kit.exercises.cases import Array, Case
from course_kit.exercises.catalog import Exercise
from course_kit.exercises.no_double import double_in_cpp, double_in_python
from course_kit.exercises.verdict import CaseResult, Fault, Remark, Verdict
from course_kit.findings import Report
from course_kit.process import Console
from course_kit.source import Source

BROKEN_RULES = ("uses-double", "double-literal", "host-works", "not-parallel", "not-vectorized")
ENOUGH_TO_SHARE = 1000  # elements in a case's largest array


def with_rules(
    verdict: Verdict,
    exercise: Exercise,
    answer: Source,
    cases: Sequence[Case],
    count: Callable[[Case, Console], CaseResult],
    check: Callable[[Source, Sequence[Case]], Verdict],
) -> Verdict:
    """A broken rule fails every case. `check` tries a variant of the answer."""
    passed = [case for case, result in zip(cases, verdict.cases, strict=True) if result.passed]
    broken = None
    if exercise.no_double and exercise.kind == "script":
        broken = double_in_python(answer, {step.name for case in cases for step in case.steps})
    elif exercise.no_double:
        broken = double_in_cpp(answer, lambda variant: check(variant, passed))
    # Taichi's referee sees to its own loops.
    if not broken and exercise.kind != "script" and (exercise.min_threads or exercise.vectorized):
        was_counted, broken = _judge_work(exercise, passed, count)
        if not was_counted:
            return replace(verdict, notes=(*verdict.notes, "work-not-counted"))
    if not broken:
        return verdict
    results = (replace(r, fault=Fault(broken)) if r.passed else r for r in verdict.cases)
    return replace(verdict, cases=tuple(results))


def _judge_work(
    exercise: Exercise, cases: Sequence[Case], count: Callable[[Case, Console], CaseResult]
) -> tuple[bool, Remark | None]:
    """Whether the work could be counted, and what is wrong with who does it.

    Counting is slow, so a middling case goes first. The largest may overrule it, since an answer
    may well treat small inputs more simply.
    """
    large = [case for case in cases if _largest_array(case).size >= ENOUGH_TO_SHARE]
    large.sort(key=lambda case: case.size)
    find = _scalar_work if exercise.vectorized else _serial_work
    broken = None
    for case in dict.fromkeys([*large[:1], *large[-1:]]):
        report = count(case, Console()).report
        if report is None or report.status != "ok":
            break
        if not (broken := find(exercise, case, report)):
            return True, None
    return broken is not None, broken


def _serial_work(exercise: Exercise, case: Case, report: Report) -> Remark | None:
    launches = [record for record in report.trace if record["event"] == "work"]
    read, accesses, busiest = (
        sum(launch[key] for launch in launches) for key in ("bytes_read", "accesses", "busiest")
    )
    size = _largest_array(case).nbytes
    if read < size / 2:
        return Remark("host-works", {"case": case.name, "read": read, "size": size})
    if busiest * exercise.min_threads > accesses:
        facts = {"percent": round(100 * busiest / accesses), "threads": exercise.min_threads}
        return Remark("not-parallel", {"case": case.name, **facts})
    return None


def _scalar_work(exercise: Exercise, case: Case, report: Report) -> Remark | None:
    accesses, elements = int(from_report(report).scalar_accesses), _largest_array(case).size
    if accesses < elements:
        return None
    return Remark("not-vectorized", {"case": case.name, "accesses": accesses, "size": elements})


def _largest_array(case: Case) -> Array:
    """Of those that hold data at the start, if any does."""
    return max((case.inputs or case.starts()).values(), key=lambda array: array.nbytes)
