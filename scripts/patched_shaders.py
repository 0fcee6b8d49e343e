"""Runs the gate on edited copies of shaders/. Shared by check_faults.py and check_drivers.py."""

import json
import os
import shutil
import subprocess
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any

ROOT = Path(__file__).resolve().parent.parent
PROGRAM = ROOT / "build" / "omnishadow"

Result = dict[str, Any]


def copy_shaders(folder: Path, edits: Iterable[Sequence[str]]) -> Path:
    """Copies shaders/ to `folder`, and makes each edit: [file, text, replacement].

    The text must occur exactly once, so that an edit cannot quietly stop applying when a shader changes.
    """
    shutil.copytree(ROOT / "shaders", folder)
    for name, text, replacement in edits:
        source = (folder / name).read_text()
        if source.count(text) != 1:
            raise SystemExit(f"shaders/{name} holds this {source.count(text)} times, not once: {text}")
        (folder / name).write_text(source.replace(text, replacement))
    return folder


def validate(arguments: Sequence[str | Path], out: Path, environment: Mapping[str, str] = {}) -> Result:
    """What `validate --json` prints, once its exit status is seen to agree with it."""
    command: list[str | Path] = [PROGRAM, "validate", *arguments, "--golden", ROOT / "golden", "--out", out, "--json"]
    ended = subprocess.run(command, capture_output=True, text=True, env={**os.environ, **environment}, check=False)
    if ended.returncode > 1 or not ended.stdout:
        raise SystemExit(f"{' '.join(map(str, command))} exited {ended.returncode}:\n{ended.stderr}")
    run: Result = json.loads(ended.stdout)
    if bool(failures(run)) != bool(ended.returncode):
        raise SystemExit(f"{' '.join(map(str, command))} exited {ended.returncode}, against its own results")
    return run


def failures(run: Result) -> list[str]:
    """A line for each case that did not pass, though the context could run it."""
    return [
        f"{case['scene']} / {case['technique']}: {case['messages'][0].partition('; see ')[0]}"
        for case in run["results"]
        if case["status"] not in ("pass", "unsupported")
    ]
