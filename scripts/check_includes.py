"""Fails if the directories of filters/ and plugin/ include each other in a cycle."""

import graphlib
import re
import sys
from collections import defaultdict
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
INCLUDE = re.compile(r'^#include "([^"]+)"', re.MULTILINE)


def find_includes(path: Path) -> list[Path]:
    candidates = (
        directory / name
        for name in INCLUDE.findall(path.read_text())
        for directory in (path.parent, ROOT / "filters")
    )
    return [candidate for candidate in candidates if candidate.is_file()]


def main() -> None:
    dependencies: defaultdict[Path, set[Path]] = defaultdict(set)
    for pattern in ("filters/**/*.h", "filters/**/*.cxx", "plugin/**/*.h", "plugin/**/*.cxx"):
        for path in ROOT.glob(pattern):
            dependencies[path.parent] |= {each.parent for each in find_includes(path)} - {
                path.parent
            }
    try:
        graphlib.TopologicalSorter(dependencies).prepare()
    except graphlib.CycleError as error:
        sys.exit(
            "Include cycle: " + " <- ".join(str(each.relative_to(ROOT)) for each in error.args[1])
        )


main()
