"""Checks in a log of `strace -f -y` that files are synced before a rename, and folders after."""

import re
import sys
from collections.abc import Iterable
from pathlib import Path

SYNC = re.compile(r"f(?:data)?sync\(\d+<([^>]*)>")
RENAME = re.compile(r'rename\w*\([^"]*"([^"]*)"[^"]*"([^"]*)"')
TABLE_FILES = {".wdl", ".depth", ".quiet"}


def faults(trace: Iterable[str]) -> list[str]:
    """What a power cut could have lost."""
    synced: set[Path] = set()
    found: list[str] = []
    named: list[Path] = []
    renames = 0
    for line in trace:
        if call := SYNC.search(line):
            synced.add(Path(call[1]))
            named = [file for file in named if file.parent != Path(call[1])]
        elif (call := RENAME.search(line)) and Path(call[2]).suffix in TABLE_FILES:
            renames += 1
            named.append(Path(call[2]))
            if Path(call[1]) not in synced:
                found.append(f"{call[2]} got its name before it was synced")
    found += [f"the folder of {file} was not synced after the rename" for file in named]
    return found if renames else ["no table was renamed, so the trace shows nothing"]


if __name__ == "__main__":
    sys.exit("\n".join(faults(Path(sys.argv[1]).read_text().splitlines())) or 0)
