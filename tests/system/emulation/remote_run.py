"""Replaces gdb's `run`, which cannot start an emulated program, with a connection to qemu-user's debugging port."""

import os
import shlex
import subprocess
import tempfile
import time

import gdb


def setting(name):
    return gdb.execute(f"show {name}", to_string=True)


def quoted_setting(name):
    return setting(name).split('"', 1)[1].rsplit('"', 1)[0]


def is_listening(port):
    """The socket's file appears a moment earlier."""
    with open("/proc/net/unix") as sockets:
        return any(fields[-1] == port and int(fields[3], 16) for fields in map(str.split, sockets))


class Run(gdb.Command):
    def invoke(self, arguments, from_tty):
        if gdb.selected_inferior().pid:
            gdb.execute("kill")
        environment = dict(line.split("=", 1) for line in setting("environment").splitlines() if "=" in line)
        wrapper, arguments = quoted_setting("exec-wrapper"), arguments or quoted_setting("args")
        environment["QEMU_SET_ENV"] = f"LD_PRELOAD={os.environ['WRITABLE_CODE']}"
        with tempfile.TemporaryDirectory() as folder:
            port = f"{folder}/port"
            program = shlex.quote(gdb.current_progspace().filename)
            command = f"exec {wrapper} qemu-aarch64-static -g {port} {program} {arguments}"
            emulator = subprocess.Popen(command, shell=True, env=environment, stdin=subprocess.DEVNULL)
            while not is_listening(port) and emulator.poll() is None:
                time.sleep(0.01)
            gdb.execute(f"target remote {port}", to_string=True)
        gdb.execute("continue")


Run("run", gdb.COMMAND_RUNNING)
gdb.execute("set sysroot /")
gdb.execute("set can-use-hw-watchpoints 0")
