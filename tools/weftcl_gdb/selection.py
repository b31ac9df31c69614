"""Selects a work-item other than the running one, so that gdb's own commands show its frames.

An unwinder presents those frames as the callers of the newest frame, and a frame filter hides the rest. Nothing is
written, so this works in a core file too, and no way of resuming the program can go wrong.
"""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from typing import Any, cast

import gdb
from gdb.unwinder import register_unwinder

from .processors import processor
from .records import (NOT_STARTED, Group, breakpoint_after, is_bypass, is_kernel_code, kernel_frames, read_bytes,
                      write_words)

Registers = dict[str, int]


class FibreUnwinder:
    """Makes the frame with these registers the caller of a thread's newest frame."""

    def __init__(self) -> None:
        self.name = "weftcl"
        self.enabled = False
        self.thread: gdb.InferiorThread | None = None
        self.registers: Registers = {}

    def __call__(self, pending_frame: gdb.PendingFrame) -> gdb.UnwindInfo | None:
        if pending_frame.level() != 0 or gdb.selected_thread() != self.thread:
            return None
        counter = pending_frame.read_register(processor().program_counter)
        # gdb wants a caller's frame above its callee's. With the lowest address, any fibre's stack will do.
        identity = type("FrameId", (), {"sp": gdb.Value(1).cast(counter.type), "pc": counter})
        caller = pending_frame.create_unwind_info(identity)
        for register, value in self.registers.items():
            caller.add_saved_register(register, gdb.Value(value).cast(counter.type))
        return caller

    def show(self, registers: Registers | None) -> None:
        self.enabled, self.registers = registers is not None, registers or {}
        gdb.invalidate_cached_frames()


class SelectedFramesOnly:
    """A frame filter, for backtraces."""

    name, priority, enabled = "weftcl", 100, False

    def filter(self, frames: Iterable[Any]) -> Iterable[Any]:
        if gdb.selected_thread() != unwinder.thread:
            return frames
        return (frame for frame in frames
                if frame.inferior_frame().level() and is_kernel_code(frame.inferior_frame().find_sal()))


unwinder, frame_filter = FibreUnwinder(), SelectedFramesOnly()


def show_frames(group: Group, index: int) -> list[gdb.Frame]:
    """Makes a work-item's frames the thread's, and gives those of the program's functions. It may have none."""
    if index == group.running:
        unwinder.show(None)
        return kernel_frames(gdb.newest_frame())
    if group.state_of(index) == NOT_STARTED:
        return []
    stack = int(group.items[index]["stack_pointer"])
    if not stack:
        return []
    names = processor().saved_registers
    saved = {name: int.from_bytes(read_bytes(stack + 8 * i, 8), "little") for i, name in enumerate(names)}
    unwinder.thread = group.thread
    unwinder.show({**saved, processor().stack_pointer: stack + processor().saved_size})
    frames = kernel_frames(gdb.newest_frame().older())
    if not frames:
        return []
    # Now leave out the driver's frames.
    registers = {name: int(frames[0].read_register(name)) % 2**64 for name in unwinder.registers}
    counter = registers[processor().program_counter]
    if is_bypass(counter):
        # gdb looks for a caller's line just before its return address.
        registers[processor().program_counter] = breakpoint_after(counter) + len(processor().nop)
    unwinder.show(registers)
    return kernel_frames(gdb.newest_frame().older())


class Selection:
    """The selected work-item, while that is not the running one."""

    def __init__(self) -> None:
        self.group: Group | None = None
        self.index = 0
        self.registers: Registers = {}

    def is_active(self) -> bool:
        return self.group is not None and self.group.thread == gdb.selected_thread()

    def select(self, group: Group, index: int) -> list[gdb.Frame]:
        frames = show_frames(group, index)
        self.group = group if index != group.running else None
        self.index, self.registers = index, unwinder.registers
        frame_filter.enabled = self.group is not None
        return frames

    def clear(self, *event: object) -> None:
        if self.group:
            self.group, frame_filter.enabled = None, False
            unwinder.show(None)

    def lend_ids_to_call(self, event: object) -> None:
        """A function that gdb calls runs on the running work-item's stack, but gets the selected one's ids."""
        if self.group and self.is_active():
            is_starting = type(event).__name__ == "InferiorCallPreEvent"
            index = self.index if is_starting else self.group.running
            write_words(self.group.running_pointer, self.group.address_of(index))
            unwinder.show(None if is_starting else self.registers)


selection = Selection()


def find_group() -> Group | None:
    return selection.group if selection.is_active() else Group.of_thread()


def current_group() -> Group:
    group = find_group()
    if not group:
        raise gdb.GdbError("This thread is not in a kernel built with -g -cl-opt-disable or WEFTCL_DEBUG=1.")
    return group


def selected_index(group: Group) -> int:
    return selection.index if selection.is_active() else group.running


def selected_kernel_frame() -> gdb.Frame:
    """Requires current_group to have succeeded."""
    return (kernel_frames(gdb.selected_frame()) or kernel_frames(gdb.newest_frame()))[0]


@contextmanager
def keeping_selection(group: Group) -> Iterator[None]:
    """Afterwards selects the same work-item and frame as before."""
    index, level = selected_index(group), gdb.selected_frame().level()
    try:
        yield
    finally:
        selection.select(group, index)
        frame = gdb.newest_frame()
        for _ in range(level):
            frame = frame.older() or frame
        frame.select()


def install() -> None:
    register_unwinder(None, cast(Any, unwinder), replace=True)  # gdb takes any such object
    getattr(gdb, "frame_filters")[frame_filter.name] = frame_filter
    gdb.events.cont.connect(selection.clear)
    gdb.events.stop.connect(selection.clear)
    gdb.events.exited.connect(selection.clear)
    gdb.events.inferior_call.connect(selection.lend_ids_to_call)
