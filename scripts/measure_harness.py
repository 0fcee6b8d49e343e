#!/usr/bin/env python3
"""Measures the harness itself, through its command line. Run it on a quiet machine, after scripts/test.

  driver   the share of `validate` that is spent in the GL driver (needs linux-perf)
  golden   `golden` against a bare mesh load, Embree build and trace (needs it too)
  scale    time and peak memory up to 10 million triangles, and up to 4K
"""

import argparse
import os
import re
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from array import array
from collections import Counter
from math import sin
from pathlib import Path

from patched_shaders import PROGRAM, ROOT

DRIVER = re.compile(r"/perf-\d+\.map|_dri\.so|libgallium|libLLVM|libEGL|libGLdispatch|libglapi|libOSMesa")
SHARED = re.compile(r"\[kernel|\[unknown|\[vdso|libc\.so|libstdc\+\+|ld-linux")  # Both sides use these.


def measure(command: list[str | Path], work: Path) -> tuple[float, int]:
    """Wall seconds, and the peak bytes of the largest process: one worker does all the work here."""
    began = time.perf_counter()
    process = subprocess.Popen(command, cwd=work, stdout=subprocess.DEVNULL)
    _, status, usage = os.wait4(process.pid, 0)
    if status != 0:
        raise SystemExit(f"{' '.join(map(str, command))} failed")
    return time.perf_counter() - began, usage.ru_maxrss * 1024


def cpu_samples(command: list[str | Path], work: Path) -> Counter[str]:
    """How often the command is found in the "driver", and in the "harness"."""
    measure(["perf", "record", "-q", "-F", "499", "--call-graph", "dwarf,2048", *command], work)
    script = ["perf", "script", "--fields", "ip,dso", "--no-inline"]
    samples: Counter[str] = Counter()
    for stack in subprocess.check_output(script, cwd=work, text=True).strip().split("\n\n"):
        # Time in the kernel or libc goes to whoever called it, and to the harness if that is not known.
        caller = next((frame for frame in stack.strip().splitlines() if not SHARED.search(frame)), "")
        samples["driver" if DRIVER.search(caller) else "harness"] += 1
    return samples


def driver_share(work: Path) -> None:
    measure([PROGRAM, "validate"], work)  # Fills the driver's shader cache, which is the harder case.
    shutil.rmtree(work / "out")
    seconds, _ = measure([PROGRAM, "validate"], work)
    shutil.rmtree(work / "out")
    samples = cpu_samples([PROGRAM, "validate"], work)
    outside = samples["harness"] / samples.total()
    print(f"validate: {seconds:.1f} s, with {outside:.1%} of its CPU time outside the driver")


def golden_cost(scene: str, work: Path) -> None:
    subprocess.run(["cmake", "--build", ROOT / "build", "--target", "bare_trace"], check=True, stdout=sys.stderr)
    commands: dict[str, list[str | Path]] = {
        "bare load, build and trace": [ROOT / "build/tests/speed/bare_trace", scene],
        "golden --masks-only": [PROGRAM, "golden", scene, "--golden", "new", "--masks-only"],
        "golden, with one budget": [PROGRAM, "golden", scene, "--golden", "new", "-t", "cube-passes"],
        "golden, with the presets' budgets": [PROGRAM, "golden", scene, "--golden", "new", "--accept"],
    }
    times: dict[str, list[float]] = {name: [] for name in commands}
    for _ in range(9):
        for name, command in commands.items():
            shutil.rmtree(work / "new", ignore_errors=True)
            times[name].append(measure(command, work)[0])
    bare = statistics.median(next(iter(times.values())))
    for name, seconds in times.items():
        print(f"{name}: {statistics.median(seconds) * 1000:.0f} ms, {statistics.median(seconds) / bare:.2f} times bare")

    first, *_, last = commands.values()
    bare_samples: Counter[str] = Counter()
    samples: Counter[str] = Counter()
    for _ in range(5):
        shutil.rmtree(work / "new")
        bare_samples += cpu_samples(first, work)
        samples += cpu_samples(last, work)
    for side, count in samples.items():
        print(f"    its CPU time in the {side}: {count / bare_samples.total():.2f} times all of bare's")


def write_hills(work: Path, side: int) -> int:
    """Writes hills.toml, with a grid of `side` by `side` points as a binary PLY, and returns its triangles."""
    triangles = 2 * (side - 1) ** 2
    with (work / "hills.ply").open("wb") as file:
        file.write(
            f"ply\nformat binary_{sys.byteorder}_endian 1.0\nelement vertex {side * side}\nproperty float x\n"
            f"property float y\nproperty float z\nelement face {triangles}\n"
            "property list int int vertex_indices\nend_header\n".encode()
        )
        steps = [20 * step / side - 10 for step in range(side)]
        for z in steps:
            array("f", [value for x in steps for value in (x, sin(x) * sin(z), z)]).tofile(file)
        for row in range(0, side * (side - 1), side):
            faces = ((3, a, a + side, a + 1, 3, a + 1, a + side, a + side + 1) for a in range(row, row + side - 1))
            array("i", [number for pair in faces for number in pair]).tofile(file)
    (work / "hills.toml").write_text(
        "[camera]\nposition = [0, 9, 12]\ntarget = [0, 0, 0]\n"
        '[[light]]\nposition = [0, 2.5, 0]\n[[object]]\nmesh = "hills.ply"\n'
    )
    return triangles


def scaling(work: Path) -> None:
    score: list[str | Path] = [PROGRAM, "run", "--time", "0"]
    for side in (709, 2238):
        triangles = write_hills(work, side)
        for technique in ("cube-passes", "fast"):
            seconds, peak = measure([*score, "hills.toml", "-t", technique], work)
            memory = f"{peak >> 20} MiB, {peak / triangles:.0f} bytes a triangle"
            print(f"{triangles:,} triangles, {technique}: {seconds:.1f} s, {memory}")
    for size in ("960x540", "1920x1080", "3840x2160"):
        seconds, peak = measure([*score, "bars", "-t", "cube-passes", "--size", size], work)
        print(f"bars at {size}: {seconds:.2f} s, {peak >> 20} MiB")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("parts", nargs="*", metavar="PART", help="driver, golden or scale (default: all)")
    parser.add_argument("--scene", default="gallery", help="the scene for the golden part")
    options = parser.parse_args()
    scene = str(Path(options.scene).resolve()) if Path(options.scene).is_file() else options.scene
    parts = {"driver": driver_share, "golden": lambda work: golden_cost(scene, work), "scale": scaling}
    if unknown := set(options.parts) - set(parts):
        parser.error(f"no such part: {', '.join(unknown)}")
    for part in options.parts or parts:
        with tempfile.TemporaryDirectory() as work:
            parts[part](Path(work))


if __name__ == "__main__":
    main()
