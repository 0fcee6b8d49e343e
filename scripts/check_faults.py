#!/usr/bin/env python3
"""Plants each fault of tests/faults/faults.toml, and checks that `validate` fails it for the right reason.

A fault counts as caught only if it compiles, the gate names a score, its budget and a place, and its twin
(the same run without the fault) passes.
"""

import functools
import re
import sys
import tempfile
import tomllib
from pathlib import Path
from typing import Any

from patched_shaders import ROOT, copy_shaders, failures, validate

NAMES_ALL = re.compile(r"(error|edge|leak|acne|seam|wrong) .* is over its budget of .*near \(\d+, \d+\)")


@functools.cache
def twin_failures(scene: str, technique: str, work: Path) -> list[str]:
    return failures(validate([scene, "-t", technique, "--require-all", "--shaders", work / "twin"], work / "out"))


def try_fault(fault: dict[str, Any], shaders: Path, work: Path) -> tuple[bool, str]:
    """Whether the fault is caught, and what the gate said or why it does not count."""
    scene, technique = fault["scene"], fault["technique"]
    if twin := twin_failures(scene, technique, work):
        return False, f"its twin fails: {twin[0]}"
    arguments = [scene, "--shaders", copy_shaders(shaders, fault.get("edits", []))]
    faulty = ["-t", fault["settings"], "--against", technique] if "settings" in fault else ["-t", technique]
    said = failures(validate(arguments + faulty, work / "out"))
    if not said:
        return False, f"{scene} / {technique} passes"
    return NAMES_ALL.search(said[0]) is not None, said[0]


def main() -> int:
    faults = tomllib.loads((ROOT / "tests/faults/faults.toml").read_text())["fault"]
    caught = 0
    with tempfile.TemporaryDirectory() as temporary:
        work = Path(temporary)
        copy_shaders(work / "twin", [])
        for index, fault in enumerate(faults):
            is_caught, message = try_fault(fault, work / str(index), work)
            caught += is_caught
            print(f"{'caught' if is_caught else 'MISSED'}  {fault['name']}\n        {message}", flush=True)
    print(f"{caught} of {len(faults)} faults caught")
    return 0 if caught == len(faults) else 1


if __name__ == "__main__":
    sys.exit(main())
