#!/usr/bin/python3
"""Fails if a Markdown page has a relative link to a file or a heading that does not exist."""

import argparse
import re
import sys
from collections.abc import Iterator
from pathlib import Path

FENCED = re.compile(r"^```.*?^```", re.DOTALL | re.MULTILINE)
CODE = re.compile(r"`[^`\n]*`|^ {4}.*", re.MULTILINE)
HEADING = re.compile(r"^#+ (.*)", re.MULTILINE)
RELATIVE_LINK = re.compile(r"\]\((?!\w+:)([^)]*)\)")


def prose(page: Path) -> str:
    return FENCED.sub("", page.read_text(encoding="utf-8"))


def anchors(page: Path) -> set[str]:
    """As GitHub names the headings."""
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in HEADING.findall(prose(page))}


def broken_links(page: Path) -> Iterator[str]:
    for link in RELATIVE_LINK.findall(CODE.sub("", prose(page))):
        path, _, anchor = link.partition("#")
        target = page.parent / path if path else page
        if not target.exists():
            yield f"{page}: {link}: no such file"
        elif anchor and target.suffix == ".md" and anchor not in anchors(target):
            yield f"{page}: {link}: no such heading"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("pages", nargs="+", type=Path, metavar="PAGE.md")
    faults = [fault for page in parser.parse_args().pages for fault in broken_links(page)]
    if faults:
        sys.exit("\n".join(faults))


if __name__ == "__main__":
    main()
