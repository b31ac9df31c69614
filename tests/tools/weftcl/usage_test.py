"""Tests the command's help, version and manual page, and its answers to wrong command lines."""

import gzip
import re
import unittest

from fixture import BUILD, WEFTCL, CommandTest

COMMANDS = ("run", "replay", "gdb", "doctor", "compile", "cache")


class Usage(CommandTest):
    def test_version(self):
        self.assertRegex(self.weftcl("--version"), r"\Aweftcl \(WeftCL\) \d+\.\d+\.\d+\n\Z")

    def test_manual_has_every_command_and_option(self):
        manual = gzip.decompress((BUILD / "tools/weftcl/weftcl.1.gz").read_bytes()).decode().replace("\\-", "-")
        sections = {text.split()[0].lower(): text for text in manual.split("\n.SH ")}
        self.assertEqual(re.findall(r"^  (\w+)  ", self.weftcl("--help"), re.M), sorted(COMMANDS))
        for command in COMMANDS:
            text = self.weftcl(command, "--help")
            self.assertIn(f"Usage: weftcl {command} ", text)
            for option in set(re.findall(r"(?<=\s)--?[a-zA-Z]+", text)) - {"--help", "--usage", "-V", "--version"}:
                self.assertIn(option, sections[command])

    def test_wrong_command_lines(self):
        for line, message in {
            "": "weftcl: a command is needed",
            "walk": "weftcl: there is no command 'walk'",
            "--quick": "weftcl: unrecognized option '--quick'",
            "run": "weftcl run: a program is needed",
            "run --check --": "weftcl run: a program is needed",
            "run --chock true": "weftcl run: unrecognized option '--chock'",
            "run --trace": "weftcl run: option '--trace' requires an argument",
            "run -k blur true": "weftcl run: --kernel and --launch need --capture",
            "run --capture out --launch 3-2 true": "weftcl run: '3-2' is not a list of launches",
            "run --capture out --launch 0 true": "weftcl run: '0' is not a list of launches",
            "replay": "weftcl replay: a capture is needed",
            "replay -n 1.5 a": "weftcl replay: '1.5' is not a count",
            "replay --time=-1 a": "weftcl replay: '-1' is not a number of seconds",
            "replay --tolerance 1, a": "weftcl replay: '1,' is not a tolerance",
            "replay --json --show a": "weftcl replay: only one of",
            "gdb": "weftcl gdb: a program is needed",
            "doctor who": "weftcl doctor: Too many arguments",
            "cache empty": "weftcl cache: 'empty' is not show, path or clear",
            "cache clear all": "weftcl cache: Too many arguments",
            "compile": "weftcl compile: a source file is needed",
            "compile --ir --assembly a.cl": "weftcl compile: only one of",
            "compile -o a.bin a.cl b.cl": "weftcl compile: --output takes one source file",
            "compile -k k a.cl": "weftcl compile: --kernel and --group need",
            "compile --ir -g 0 a.cl": "weftcl compile: '0' is not a local size",
            "compile --ir -g 64,65 a.cl": "weftcl compile: '64,65' is not a local size",
            "compile --ir -g 1,1,1,1 a.cl": "weftcl compile: '1,1,1,1' is not a local size",
            "compile --ir -g 8x8 a.cl": "weftcl compile: '8x8' is not a local size",
        }.items():
            with self.subTest(line):
                self.assertIn(message, self.weftcl(*line.split(), status=2))

    def test_lost_output_is_a_failure(self):
        self.assertIn("cannot write the output", self.call("sh", "-c", '"$0" cache >/dev/full', WEFTCL, status=1))


unittest.main()
