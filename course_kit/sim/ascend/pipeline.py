"""Lay each core's copies and computation on a timeline.

This is a model, and its ticks are not time. Which steps must wait for which is real: it comes from
the kernel's queues, flags and barriers. How long a step lasts is made up, by `Costs`.
"""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from course_kit.errors import KitError
from course_kit.findings import Report

PIPES = {"MTE2": "copy in", "V": "compute", "MTE3": "copy out", "S": "scalar"}


@dataclass(frozen=True)
class Costs:
    """A step takes `start_up` ticks, and one more for each so many bytes."""

    start_up: int = 1
    copy_bytes: int = 256
    vector_bytes: int = 256

    def ticks(self, pipe: str, size: int) -> int:
        if pipe == "S":
            return self.start_up
        rate = self.vector_bytes if pipe == "V" else self.copy_bytes
        return self.start_up + math.ceil(size / rate)


@dataclass(frozen=True)
class Step:
    number: int  # in the core's program order, from 1
    call: str  # such as DataCopy
    pipe: str  # a key of PIPES
    line: int
    size: int  # bytes
    buffer: int | None  # where in the Unified Buffer the buffer that it fills or empties starts
    waits_for: tuple[int, ...]  # the latest step of each other pipe that must be over first
    start: int
    end: int


@dataclass(frozen=True)
class Pipeline:
    """One block of one launch."""

    kernel: str
    launch: int  # from 0
    core: int
    steps: tuple[Step, ...]  # the first ones, unless it is `complete`
    step_count: int
    blocks: int  # of the launch. Only the first few have a Pipeline
    launches: int  # of the run, likewise
    # The ticks in all and of each pipe, or None if the steps are too few to tell.
    _totals: Mapping[str, int] | None = field(repr=False, compare=False)

    @property
    def complete(self) -> bool:
        return len(self.steps) == self.step_count

    @property
    def ticks(self) -> int:
        """Of all its steps, listed or not. Waiting for other cores is left out."""
        return self._total("ticks")

    def busy(self, pipe: str) -> int:
        """The ticks in which this pipe works."""
        return self._total(pipe)

    def _total(self, name: str) -> int:
        if self._totals is None:
            raise KitError(
                f"Only {len(self.steps):,} of this core's {self.step_count:,} steps were recorded, "
                "so its ticks are known only for the default Costs. Trace a smaller input."
            )
        return self._totals.get(name, 0)


def pipelines(report: Report, costs: Costs | None = None) -> list[Pipeline]:
    """The recorded cores of a run made with `RunOptions(trace=True)`, by launch and then core."""
    costs = costs or Costs()
    launches: list[Mapping[str, Any]] = []
    records: dict[tuple[int, int], list[Mapping[str, Any]]] = {}
    counted: dict[tuple[int, int], Mapping[str, Any]] = {}
    for record in report.trace:
        if record.get("event") == "ascend-launch":
            launches.append(record)
        elif record.get("event") == "ascend-step":
            records.setdefault((len(launches) - 1, record["core"]), []).append(record)
        elif record.get("event") == "ascend-totals":
            counted[len(launches) - 1, record["core"]] = record

    def pipeline(launch: int, core: int) -> Pipeline:
        steps = _schedule(records[launch, core], costs)
        whole = counted[launch, core]
        totals: Mapping[str, int] | None = whole if costs == Costs() else None
        if len(steps) == whole["steps"]:
            totals = _totals_of(steps)
        kernel, blocks = launches[launch]["kernel"], launches[launch]["blocks"]
        return Pipeline(kernel, launch, core, steps, whole["steps"], blocks, len(launches), totals)

    # A core that the program's death cut short has no totals.
    return [pipeline(*key) for key in sorted(records.keys() & counted.keys())]


def _totals_of(steps: Sequence[Step]) -> dict[str, int]:
    busy = {pipe: sum(s.end - s.start for s in steps if s.pipe == pipe) for pipe in PIPES}
    return {"ticks": max(step.end for step in steps), **busy}


def _schedule(records: list[Mapping[str, Any]], costs: Costs) -> tuple[Step, ...]:
    """Start each step as soon as its pipe is free and what it waits for is over."""
    steps: dict[int, Step] = {}
    free_at = dict.fromkeys(PIPES, 0)
    for record in records:
        pipe = record["pipe"]
        waits_for = tuple(
            sorted(record[other] for other in PIPES if other != pipe and record[other])
        )
        start = max([free_at[pipe], *(steps[number].end for number in waits_for)])
        free_at[pipe] = start + costs.ticks(pipe, record["bytes"])
        steps[record["number"]] = Step(
            record["number"],
            record["call"],
            pipe,
            record["line"],
            record["bytes"],
            record["address"] if record["address"] >= 0 else None,
            waits_for,
            start,
            free_at[pipe],
        )
    return tuple(steps.values())
