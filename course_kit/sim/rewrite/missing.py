"""Refuse what the simulator's headers have, but this toolkit or this chip does not."""

from collections.abc import Iterator, Sequence, Set

from course_kit.chips import Chip
from course_kit.sim.rewrite import library
from course_kit.sim.rewrite.scopes import Code, call_arguments, may_declare
from course_kit.sim.rewrite.unit import Unit


def refuse_missing(unit: Unit, codes: Sequence[Code], chip: Chip, headers: Set[str] | None) -> None:
    """`headers` are all those of the system that the file includes, if that is known."""

    def uses(names: Set[str], *, on_device: bool = False) -> Iterator[tuple[int, str]]:
        """Of those that the program does not declare for itself."""
        for name in sorted(names):
            places = unit.places(name)
            if places and not any(may_declare(unit, at) for at in places):
                for code in codes if on_device else ():
                    if code.is_compiled:
                        yield from ((at, name) for at in places if at in code.calls)
                yield from ((at, name) for at in places if not on_device)

    arch = f"__{chip.vendor.upper()}_ARCH__"
    if chip.vendor == "musa":
        for at, name in uses(library.MISSING_ON_MP_22, on_device=True):
            if chip.name == "mp_22":
                raise unit.refusal(
                    at, "chip-lacks", name=name, chip=chip.name, arch=arch, needed=310
                )
        return
    for at, name in uses(library.MASKLESS, on_device=True):
        raise unit.refusal(at, "maskless", name=name)
    for at, name in uses(library.NEED_SM_80, on_device=True):
        if chip.capability < (8, 0):
            raise unit.refusal(at, "chip-lacks", name=name, chip=chip.name, arch=arch, needed=800)
    for at, name in uses(library.RENAMED_CALLS.keys()):
        raise unit.refusal(at, "renamed-call", name=name, instead=library.RENAMED_CALLS[name])
    for at, name in uses(library.DROPPED_FIELDS.keys()):
        if unit.word(at - 1) in (".", "->") and unit.places("cudaDeviceProp"):
            raise unit.refusal(at, "dropped-field", name=name, instead=library.DROPPED_FIELDS[name])
    for at, name in uses(library.TAKE_A_LOCATION.keys()):
        location = call_arguments(unit, at + 1)[library.TAKE_A_LOCATION[name] :]
        is_a_number = location and unit.word(location[0].start) != "{"
        if is_a_number and not unit.places("cudaMemLocation"):
            raise unit.refusal(at, "needs-a-location", name=name)
    if headers is not None and headers <= library.HEADERS_WITHOUT_STDINT:
        for name in sorted(library.FROM_STDINT):
            places = unit.places(name)
            is_own = any(unit.word(at + 1) in (";", "=") and may_declare(unit, at) for at in places)
            if places and not is_own:
                raise unit.refusal(places[0], "needs-stdint", name=name)
