#!/usr/bin/python3
"""Writes the tables of extensions and features in docs/reference/features.md.

Each list in contracts/features.h whose rows have descriptions becomes one table, and the comment above the list
becomes the paragraph above the table. With --check, as tools/lint runs it, this only fails if the page is out of date.
"""

import argparse
import re
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
PAGE = ROOT / "docs/reference/features.md"
GENERATED = re.compile(r"(?<=<!-- tables -->\n).*(?=<!-- end of tables -->)", re.DOTALL)
LIST = re.compile(r"((?:^//.*\n)+)#define \w+\(X\)((?:.*\\\n)*.*)", re.MULTILINE)
ROW = re.compile(r'X\((\w+), (\d+), (\d+), (\d+),[\s\\]*"([^"]*)"\)')


def table_row(name: str, major: str, minor: str, patch: str, description: str) -> str:
    """The page states the usual versions once, so a row gives only an unusual one."""
    version = f"{major}.{minor}.{patch}"
    usual = "3.0.0" if name.startswith("__opencl_c_") else "1.0.0"
    return f"| `{name}`{'' if version == usual else ' ' + version} | {description} |"


def tables(header: str) -> str:
    lines: list[str] = []
    for comment, body in LIST.findall(header):
        rows = [table_row(*fields) for fields in ROW.findall(body)]
        if rows:
            lines += ["", *(line[3:] for line in comment.splitlines())]
            lines += ["", "| Name | What it gives |", "|---|---|", *rows]
    return "\n".join(lines) + "\n\n"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--check", action="store_true", help="write nothing, and fail if the page is out of date")
    page = PAGE.read_text()
    wanted = GENERATED.sub(lambda _: tables((ROOT / "contracts/features.h").read_text()), page)
    if not parser.parse_args().check:
        PAGE.write_text(wanted)
    elif page != wanted:
        sys.exit(f"{PAGE.relative_to(ROOT)} is out of date: run tools/describe-features.py")


if __name__ == "__main__":
    main()
