#!/usr/bin/env python3
"""Writes scene files that show the same models from seeded random cameras and lights, which nothing was tuned on.
Every other one is turned off the axes."""

import argparse
import json
import random
import subprocess
import sys
from math import cos, dist, radians, sin
from pathlib import Path

Point = list[float]

BINARY = Path(__file__).resolve().parents[2] / "build/omnishadow"
MOST_TRIES = 40


def among(anchors: list[Point], chance: random.Random) -> Point:
    """A point in or near the triangle of the scene's own camera, target and light, so most likely in the open."""
    weights = [chance.expovariate(1) for _ in anchors]
    stray = 0.1 * dist(anchors[0], anchors[2])
    mixed = (sum(w * x for w, x in zip(weights, axis)) / sum(weights) for axis in zip(*anchors))
    return [x + chance.uniform(-stray, stray) for x in mixed]


def turned(point: Point, degrees: float) -> Point:
    x, y, z = point
    angle = radians(degrees)
    return [x * cos(angle) + z * sin(angle), y, z * cos(angle) - x * sin(angle)]


def view_of(glb: Path, turn: float, chance: random.Random) -> str:
    about = json.loads(glb.with_suffix(".json").read_text())
    anchors = [about["camera"]["position"], about["camera"]["target"], about["lights"][0]["position"]]
    camera, target, light = (turned(among(anchors, chance), turn) for _ in range(3))
    return (
        f"[camera]\nposition = {camera}\ntarget = {target}\nfov = {chance.randint(40, 75)}\n"
        f"[[light]]\nposition = {light}\n"
        f"[[object]]\nmesh = {json.dumps(glb.name, ensure_ascii=False)}\nrotation = [0, {turn}, 0]\n"
    )


def shows_shadows(view: Path) -> bool:
    """Judged by the ray tracer alone: half of the picture faces the light, and 3% to 70% of that is shadowed."""
    options = ["-t", "none", "--time", "0", "--json", "--out", str(view.parent / "last")]
    done = subprocess.run([BINARY, "run", view, *options], capture_output=True, text=True)
    if done.returncode != 0:
        return False
    (result,) = json.loads(done.stdout)["results"]
    return bool(0.03 < result["error"] < 0.7 and result["per_light"][0]["judged"] > 1280 * 720 / 2)


def write_views(scene: str, count: int, seed: int, out: Path) -> None:
    subprocess.run([BINARY, "export", "scene", scene, "--out", out], check=True, stdout=subprocess.DEVNULL)
    glb = max(out.glob("*.glb"), key=lambda file: file.stat().st_mtime_ns)
    for index in range(count):
        chance = random.Random(f"{seed} {glb.stem} {index}")
        view = out / f"{glb.stem}-{index}.toml"
        for _ in range(MOST_TRIES):
            view.write_text(view_of(glb, chance.uniform(10, 80) if index % 2 else 0, chance))
            if shows_shadows(view):
                print(view)
                break
        else:
            view.unlink()
            sys.exit(f"{scene}: none of {MOST_TRIES} random views shows enough shadow")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("scenes", nargs="+", metavar="SCENE", help="as omnishadow takes it")
    parser.add_argument("--count", type=int, default=4, help="views of each scene (default: 4)")
    parser.add_argument("--seed", type=int, default=1, help="(default: 1)")
    parser.add_argument("--out", type=Path, default=Path("out/views"), help="(default: out/views)")
    options = parser.parse_args()
    for scene in options.scenes:
        write_views(scene, options.count, options.seed, options.out)


if __name__ == "__main__":
    main()
