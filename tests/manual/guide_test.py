"""Runs the examples in the guide and in the compiler's walkthrough, and compares what they print with the pages.

The first line of each fenced block says what happens to it:

    ```c file=NAME    It is saved as NAME, in one folder that all the pages share.
    ```console        It is run. A line that starts with "$ " is a shell command, and one that starts with "(gdb) " is
                      typed into that command. The other lines are the output, with both streams together.
    ```sh not-run     It cannot run in a test, because it needs root or another machine.

In the output, a line "..." stands for any lines, and "..." within a line for any text. Blank lines, the amount of white
space and gdb's notes about threads do not count. A command must succeed unless the next one is "echo $?".

The variable BUILD names the build folder.
"""

import os
import re
import subprocess
import tempfile
import unittest
from pathlib import Path

BUILD = Path(os.environ["BUILD"]).resolve()
DOCS = Path(__file__).resolve().parents[2] / "docs"
PAGES = [*sorted(DOCS.glob("guide/*.md")), DOCS / "internals/kernel-walkthrough.md"]
BLOCK = re.compile(r"^ *```([^\n]*)\n(.*?)^ *```$", re.DOTALL | re.MULTILINE)
GDB_PROMPT = "(gdb) "
THREAD_NOTE = re.compile(r"^\[(New Thread|Thread|Switching to Thread) .*\]$", re.MULTILINE)
SHOW_STATUS = "echo $?"


def blocks(page):
    """Gives the first line and the text of each fenced block."""
    return BLOCK.findall(page.read_text())


def commands(session):
    """Splits a console block into its commands, each with the lines that follow it."""
    before, *parts = re.split(r"^\$ (.*)\n", session, flags=re.MULTILINE)
    assert not before, f"a console block must start with a command: {before}"
    return list(zip(parts[::2], parts[1::2]))


def significant_lines(text):
    return [" ".join(line.split()) for line in THREAD_NOTE.sub("", text).splitlines() if line.strip()]


def matches(shown, printed):
    pattern = "".join(r"(?:.*\n)*?" if line == "..." else ".*".join(map(re.escape, line.split("..."))) + "\n"
                      for line in significant_lines(shown))
    return bool(re.fullmatch(pattern, "".join(line + "\n" for line in significant_lines(printed))))


def with_echo(output, typed):
    """Puts each typed line after its prompt, as a terminal would, and drops the prompt that met the end of input."""
    start, *answers = output.split(GDB_PROMPT)
    return start + "".join(f"{GDB_PROMPT}{line}\n{answer}" for line, answer in zip(typed, answers))


class Guide(unittest.TestCase):
    def setUp(self):
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory()))
        # The system's folders alone follow the build's, since only Debian's Python has Debian's PyOpenCL.
        self.environment = {"PATH": f"{BUILD}/bin:{BUILD}/lib/weftcl:/usr/bin:/bin",
                            "OCL_ICD_VENDORS": f"{BUILD}/vendors",
                            "HOME": str(self.folder), "TMPDIR": str(self.folder),
                            "PYTHONWARNINGS": "ignore:Unable to import recommended hash"}  # Debian 13's pytools

    def shell(self, command, typed=(), last_status=0):
        return subprocess.run(["bash", "-c", f"(exit {last_status}); {command}"], cwd=self.folder, env=self.environment,
                              input="".join(line + "\n" for line in typed), text=True, timeout=120,
                              stdout=subprocess.PIPE, stderr=subprocess.STDOUT)

    def save_files(self):
        for page in PAGES:
            for kind, text in blocks(page):
                if name := kind.partition(" file=")[2]:
                    self.assertIn(f"`{name}`", page.read_text(), f"{page.name} does not tell its reader the name")
                    with open(self.folder / name, "x") as file:
                        file.write(text)

    def run_session(self, session):
        status = 0
        for command, shown in commands(session):
            if command != SHOW_STATUS:
                self.assertEqual(status, 0, f"the command before '{command}' failed")
            typed = [line.removeprefix(GDB_PROMPT) for line in shown.splitlines() if line.startswith(GDB_PROMPT)]
            done = self.shell(command, typed, status)
            printed, status = with_echo(done.stdout, typed), done.returncode
            self.assertTrue(matches(shown, printed), f"\n$ {command}\nThe page shows:\n{shown}\nIt printed:\n{printed}")
        self.assertEqual(status, 0, f"the last command failed:\n{session}")

    def test_every_block_says_whether_it_runs(self):
        for page in PAGES:
            for kind, _ in blocks(page):
                self.assertRegex(kind, r"\A(console|\w+ file=\S+|\w+ not-run)\Z", page.name)
            self.assertNotRegex(BLOCK.sub("", page.read_text()), r"\n\n {4}", f"{page.name} has an indented block")

    def test_examples_print_what_the_pages_show(self):
        self.assertRegex(self.shell("clinfo --list").stdout, r"\APlatform #0: WeftCL\n.*\n\Z")
        self.save_files()
        for page in PAGES:
            sessions = [text for kind, text in blocks(page) if kind == "console"]
            self.assertTrue(sessions, f"{page.name} has no example that runs")
            for session in sessions:
                with self.subTest(page=page.name, command=session.partition("\n")[0]):
                    self.run_session(session)

    def test_only_dots_excuse_a_difference(self):
        self.assertTrue(matches("a  1\n...\nb ...,\n", "a\t1\n\nx\ny\nb 0x10,\n"))
        for printed in ("a 2\nb 3,\n", "a 1\nb 3\n", "a 1\n", "x\na 1\nb 3,\n", "a 1\nb 3,\nx\n"):
            self.assertFalse(matches("a 1\n...\nb ...,\n", printed), printed)


unittest.main()
