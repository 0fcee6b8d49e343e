#!/usr/bin/env python3
"""Checks that the committed goldens raise no false alarm: on other drivers and driver settings, and under the
liberties that a conforming GPU may take, which tests/faults/liberties.toml emulates in the shaders."""

import argparse
import sys
import tempfile
import tomllib
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from typing import Any

from patched_shaders import ROOT, Result, copy_shaders, failures, validate

SOFTPIPE_SCENES = ["axes", "bars", "contact", "empty-room", "foliage", "six-faces"]  # It is slow.

Check = Callable[[Path], Result]


def on_driver(environment: dict[str, str], arguments: list[str], work: Path) -> Result:
    return validate(arguments, work, environment)


def with_liberty(liberty: dict[str, Any], work: Path) -> Result:
    """Scene by scene, since an edit may need SCENE_SHADOW_SIZE and SCENE_IMAGE_SIZE."""
    whole: Result = {"results": []}
    for file in sorted((ROOT / "scenes").glob("*.toml")):
        scene = tomllib.loads(file.read_text())
        shadow_size = f"{scene.get('shadow_size', 1024)}.0"
        image_size = "vec2({}, {})".format(*scene["camera"].get("size", [1280, 720]))
        edits = [
            [name, text, new.replace("SCENE_SHADOW_SIZE", shadow_size).replace("SCENE_IMAGE_SIZE", image_size)]
            for name, text, new in liberty["edits"]
        ]
        shaders = copy_shaders(work / file.stem, edits)
        run = validate([file, "--shaders", shaders, *liberty.get("arguments", [])], work / "out")
        whole = {**run, "results": whole["results"] + run["results"]}
    return whole


def checks(mesa: Path | None) -> Iterator[tuple[str, Check]]:
    yield "the default driver", partial(on_driver, {}, [])
    for variable, values in {"LP_NUM_THREADS": ["0", "2"], "LP_NATIVE_VECTOR_WIDTH": ["128", "256"]}.items():
        for value in values:
            # Mesa's shader cache does not tell vector widths apart, and code of the wrong width corrupts the heap.
            environment = {variable: value, "MESA_SHADER_CACHE_DISABLE": "true"}
            yield f"{variable}={value}", partial(on_driver, environment, [])
    yield "softpipe", partial(on_driver, {"GALLIUM_DRIVER": "softpipe"}, SOFTPIPE_SCENES)
    if mesa:
        vendors = mesa / "share/glvnd/egl_vendor.d"
        environment = {"LD_LIBRARY_PATH": str(mesa / "lib"), "__EGL_VENDOR_LIBRARY_DIRS": str(vendors)}
        yield "another Mesa", partial(on_driver, environment, ["--platform", "egl"])
    for liberty in tomllib.loads((ROOT / "tests/faults/liberties.toml").read_text())["liberty"]:
        yield liberty["name"], partial(with_liberty, liberty)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--mesa", type=Path, help="the prefix of another Mesa: conda-forge's mesalib with libegl")
    parser.add_argument("only", nargs="*", help="run only the checks whose names hold one of these words")
    options = parser.parse_args()
    chosen = [
        (name, check)
        for name, check in checks(options.mesa)
        if not options.only or any(word in name for word in options.only)
    ]
    if not chosen:
        parser.error("no check has such a name")
    alarms = 0
    for name, check in chosen:
        with tempfile.TemporaryDirectory() as work:
            run = check(Path(work))
        passed = sum(case["status"] == "pass" for case in run["results"])
        failed = failures(run)
        alarms += len(failed)
        driver = "{renderer}, {version}".format(**run["context"])
        print(f"{name}: {passed} passed, {len(failed)} failed on {driver}")
        print("".join(f"    {line}\n" for line in failed), end="", flush=True)
    return 1 if alarms else 0


if __name__ == "__main__":
    sys.exit(main())
