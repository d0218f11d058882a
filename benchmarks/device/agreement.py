"""Decide whether the simulator and the device told the same story about one program."""

from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

import tomli

from course_kit.findings import Finding, Report

# compute-sanitizer knows only that such an address is in no allocation.
SAME_KIND = {"use-after-free": "out-of-bounds", "host-pointer-on-device": "out-of-bounds"}
STOPS_THE_KERNEL = {"out-of-bounds", "misaligned"}
UNBUILT = "does not build"
NO_DIFFERENCE = ("agree", "agree, unchecked", "simulator only", "explained", "left out")
EXPLAINED = Path(__file__).with_name("explained.toml")


@dataclass(frozen=True)
class Seen:
    """One side's account."""

    result: str  # what a scenario printed, or whether an answer's values were right
    faults: dict[str, list[int]]  # the lines of each kind
    checked: list[str]
    out_of_sight: list[str]  # kinds among the faults that compute-sanitizer does not look for
    complaint: str  # the compiler's


def seen(report: Report, result: str) -> Seen:
    faults: dict[str, list[int]] = {}
    in_sight = set()
    for finding in report.findings:
        kind = SAME_KIND.get(finding.kind, finding.kind)
        lines = {side.place.line for side in finding.sides}
        faults[kind] = sorted({*faults.get(kind, ()), *lines} - {0})
        if _in_sight(finding):
            in_sight.add(kind)
    if complaint := report.compile_error or report.unsupported:
        result = UNBUILT
    elif report.ending:
        result = f"stopped: {report.ending.signal or report.ending.stop}"
    return Seen(result, faults, list(report.checked), sorted(faults.keys() - in_sight), complaint)


def _in_sight(finding: Finding) -> bool:
    space = finding.buffer.space if finding.buffer else ""
    if finding.severity == "warning" and finding.kind != "leak":
        return False
    if finding.kind == "race":
        return space == "shared"
    return finding.kind != "uninitialized" or space == "global"


def judge(simulator: Seen, device: Seen) -> dict[str, Any]:
    """A fault that no tool on the device looked for is `simulator only`, and no difference."""
    ours, theirs = simulator.faults, device.faults
    # A kernel that is stopped makes every later call fail, and so every later free.
    echoes = {"api-error", "leak"} if theirs.keys() & STOPS_THE_KERNEL else set()
    if "invalid-free" in theirs:
        echoes.add("leak")
    unseen = ours.keys() - theirs.keys()
    missed = unseen.intersection(device.checked).difference(simulator.out_of_sight)
    extra = theirs.keys() - ours.keys() - echoes
    reasons = [f"only the simulator finds {kind}" for kind in sorted(missed)]
    reasons += [f"only the device finds {kind}" for kind in sorted(extra)]
    reasons += [
        f"{kind} is on lines {ours[kind]} and, on the device, {theirs[kind]}"
        for kind in sorted(ours.keys() & theirs.keys() - echoes)
        if theirs[kind] and not set(ours[kind]) & set(theirs[kind])
    ]
    # What a faulty program computes is not defined. Whether it builds is.
    must_match = not (ours or theirs) or UNBUILT in (simulator.result, device.result)
    if must_match and simulator.result != device.result:
        reasons.append(f"the simulator gives {simulator.result!r}, the device {device.result!r}")
    agreement = "agree" if device.checked or theirs else "agree, unchecked"
    outcome = "differ" if reasons else "simulator only" if unseen else agreement
    sides = {"simulator": asdict(simulator), "device": asdict(device)}
    return {"outcome": outcome, "detail": "; ".join(reasons), **sides}


def explained(name: str, row: dict[str, Any]) -> dict[str, Any]:
    """A difference that has been looked into counts as explained only while it stays the same."""
    for entry in tomli.loads(EXPLAINED.read_text(encoding="utf-8"))["difference"]:
        if name in entry["rows"] and (row["outcome"], row["detail"]) == ("differ", entry["is"]):
            return row | {"outcome": "explained", "because": entry["because"]}
    return row
