"""Works around gdb's treatment of generated code, so that it sees every kernel and keeps their breakpoints."""

from __future__ import annotations

import re
from contextlib import suppress
from pathlib import Path

import gdb

from .processors import processor
from .records import is_kernel_code


def describe_address(address: int) -> str:
    """Gives "SYMBOL in section SECTION of FILE"."""
    return gdb.execute(f"info symbol {address}", to_string=True) or ""


class BreakpointKeeper:
    """Carries kernels' breakpoints over to the next run.

    When the program ends, gdb forgets its generated code, and then disables for good each breakpoint that it cannot
    place. So this disables them first, and enables each when its kernel has been loaded again.
    """

    def __init__(self) -> None:
        self.placed: set[int] = set()
        self.waiting: set[int] = set()
        for point in gdb.breakpoints():
            self.notice(point)
        gdb.events.breakpoint_created.connect(self.notice)
        gdb.events.breakpoint_modified.connect(self.notice)
        gdb.events.exited.connect(self.put_aside)

    def notice(self, point: gdb.Breakpoint) -> None:
        places = getattr(point, "locations", ())
        if not places or not all(" of <in-memory" in describe_address(place.address) for place in places):
            return
        self.placed.add(point.number)
        if point.number in self.waiting:
            self.waiting.remove(point.number)
            point.enabled = True

    def put_aside(self, event: object) -> None:
        for point in gdb.breakpoints():
            if point.enabled and point.number in self.placed:
                point.enabled = False
                self.waiting.add(point.number)


class DescriptorForwarder(gdb.Breakpoint):
    """Lets gdb see kernels in an executable that has its own JIT descriptor, as one that is linked with LLVM has.

    gdb then reads that descriptor in place of the driver's, so this copies each of the driver's events into it.
    device/loader/gdb_interface.c has the layout.
    """

    FUNCTION = "__weft_before_gdb_event"
    EVENT_OFFSET, EVENT_SIZE = 4, 12  # the action and the changed entry
    is_installed = False

    @staticmethod
    def visible_descriptor() -> int:
        return int(gdb.parse_and_eval("&__jit_debug_descriptor"))

    @classmethod
    def install_if_needed(cls, objfile: gdb.Objfile) -> None:
        space = objfile.progspace
        if cls.is_installed or not space or not (objfile.filename or "").endswith("/libweftcl.so"):
            return
        with suppress(gdb.error):
            if describe_address(cls.visible_descriptor()).endswith(f" of {space.filename}\n"):
                cls(cls.FUNCTION, internal=True)
                cls.is_installed = True

    def stop(self) -> bool:
        process = gdb.selected_inferior()
        ours = int(gdb.newest_frame().read_register(processor().first_argument))
        event = process.read_memory(ours + self.EVENT_OFFSET, self.EVENT_SIZE)
        process.write_memory(self.visible_descriptor() + self.EVENT_OFFSET, event)
        return False


def is_misplaced(point: gdb.Breakpoint, address: int) -> bool:
    """Whether gdb has moved a breakpoint on a line into a later function, across the end of another."""
    source, asked = gdb.find_pc_line(address), re.search(r"([^/ ]+)(?::| -line )(\d+)$", point.location or "")
    if not asked or not is_kernel_code(source) or int(asked[2]) >= source.line:
        return False
    with suppress(OSError):
        path = Path(source.symtab.fullname())
        block = gdb.block_for_pc(address)
        while block and block.function is None:
            block = block.superblock
        if block and block.function and path.name == asked[1]:
            between = path.read_bytes().splitlines()[int(asked[2]) - 1:block.function.line - 1]
            return any(b"}" in line.partition(b"//")[0] for line in between)
    return False


def disable_misplaced_locations(point: gdb.Breakpoint) -> None:
    """Each kernel is loaded by itself. Until a line's own kernel is, gdb takes the next line that it knows."""
    for location in getattr(point, "locations", ()) if point.type == gdb.BP_BREAKPOINT else ():
        if location.enabled and is_misplaced(point, location.address):
            location.enabled = False


def install() -> None:
    gdb.events.breakpoint_created.connect(disable_misplaced_locations)
    gdb.events.breakpoint_modified.connect(disable_misplaced_locations)
    BreakpointKeeper()
    for loaded in gdb.objfiles():
        DescriptorForwarder.install_if_needed(loaded)
    gdb.events.new_objfile.connect(lambda event: DescriptorForwarder.install_if_needed(event.new_objfile))
