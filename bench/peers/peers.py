"""Times and scores Panda3D, three.js and omnishadow's presets on the same scenes. Start it through ./run."""

import argparse
import json
import shutil
import subprocess
import sys
from collections import defaultdict
from dataclasses import dataclass, field
from pathlib import Path
from statistics import geometric_mean, median
from typing import Any

Json = dict[str, Any]

HERE = Path(__file__).resolve().parent
BASELINE = "cube-passes"
FLOOR = "none"
LEAST_FRAMES = 5  # In a turn of ours, which must also load the scene and prepare each technique.

# What the engines draw with; README.md says why. `near` is a share of the light's range, and `normal` is in texels.
SETTINGS: Json = {"size": 1024, "depth_bits": 16, "near": 0.003, "casts": "both", "slope": 1, "normal": 0.45}
# In each scene they take the bias with the least error,
BIASES: list[Json] = [{"normal": 0.25}, {"normal": 0.45}, {"normal": 0.7}]
# and then the first of these cheaper ways to cast that multiplies the error by no more than SHORTCUT_ERROR.
SHORTCUTS: list[list[Json]] = [[{"casts": "back"}, {"casts": "back", "slope": 0, "normal": 0}], [{"casts": "front"}]]
SHORTCUT_ERROR = 1.05


class Engine:
    """A driver process. A request is one JSON line: `glb`, `settings`, the `mask` to write and the `seconds` to
    time for. The answer has `version`, `renderer`, and the milliseconds of alternate frames in `on` and `off`."""

    def __init__(self, name: str, command: list[str]) -> None:
        self.name = name
        self.about = name
        self.process = subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True)

    def draw(self, glb: Path, settings: Json, mask: Path, seconds: float = 0) -> Json:
        assert self.process.stdin and self.process.stdout
        request = {"glb": str(glb), "settings": settings, "mask": str(mask), "seconds": seconds}
        print(json.dumps(request), file=self.process.stdin, flush=True)
        line = self.process.stdout.readline()
        if not line:
            sys.exit(f"{self.name} stopped on {glb}")
        answer: Json = json.loads(line)
        self.about = f"{self.name} {answer['version']} on {answer['renderer']}"
        return answer

    def close(self) -> None:
        self.process.communicate()


@dataclass
class Entry:
    """One engine or preset on one scene. The lists have a median, in milliseconds, for each round."""

    error: float
    wrong: float
    costs: list[float] = field(default_factory=list)
    passes: list[float] = field(default_factory=list)

    @property
    def cost(self) -> float:
        return median(self.costs)


class Contest:
    """Everything on one scene."""

    def __init__(self, options: argparse.Namespace, scene: str, folder: Path) -> None:
        self.options, self.scene, self.folder = options, scene, folder
        self.entries: dict[str, Entry] = {}
        self.settings: Json = SETTINGS | options.set
        self.renderer = ""
        self.patience = 1.0
        shutil.rmtree(folder / "export", ignore_errors=True)
        self.omnishadow("export", "scene", scene, "--out", folder / "export")
        (self.glb,) = (folder / "export").glob("*.glb")
        if len(json.loads(self.glb.with_suffix(".json").read_text())["lights"]) != 1:
            sys.exit(f"{scene}: the peers take scenes with one light")

    def omnishadow(self, *arguments: object) -> str:
        done = subprocess.run([self.options.binary, *map(str, arguments)], capture_output=True, text=True)
        if done.returncode != 0:
            sys.exit(f"omnishadow {arguments[0]} failed on {self.scene}:\n{done.stderr}")
        return done.stdout

    def score(self, mask: Path) -> Entry:
        text = self.omnishadow("score", self.scene, mask, "--json", "--out", mask.with_suffix(""))
        (result,) = json.loads(text)["results"]
        return Entry(result["error"], result["wrong"])

    def tried(self, engine: Engine, settings: Json) -> Entry:
        mask = self.folder / f"{engine.name}.png"
        engine.draw(self.glb, settings, mask)
        return self.score(mask)

    def choose_settings(self, engine: Engine) -> None:
        """One engine can choose for both: they draw the same shadow cube."""

        def best(changes: list[Json]) -> tuple[float, Json]:
            choices = [self.settings | change for change in changes]
            return min(((self.tried(engine, choice).error, choice) for choice in choices), key=lambda pair: pair[0])

        error, self.settings = best(BIASES)
        for shortcut_error, shortcut in map(best, SHORTCUTS):
            if shortcut_error <= error * SHORTCUT_ERROR:
                self.settings = shortcut
                return

    def spec(self, technique: str) -> str:
        """A scene's own `shadow_size` must not give us other faces than the engines have."""
        if technique == FLOOR or "size=" in technique:
            return technique
        return f"{technique}{',' if ':' in technique else ':'}size={self.settings['size']}"

    def enter_preset(self, technique: str, folder: Path) -> None:
        self.omnishadow("render", self.scene, "-t", self.spec(technique), "--out", folder)
        self.entries[technique] = self.score(folder / "mask-0.png")

    def time_engine(self, engine: Engine) -> None:
        entry = self.entries[engine.name]
        answer = engine.draw(self.glb, self.settings, self.folder / "timed.png", self.options.seconds)
        entry.costs.append(median(on - off for on, off in zip(answer["on"], answer["off"])))

    def bench(self, techniques: list[str]) -> dict[tuple[str, str], list[float]]:
        """The milliseconds of each spec and phase, round by round."""
        specs = [word for technique in [*techniques, FLOOR] for word in ("-t", self.spec(technique))]
        seconds = self.patience * self.options.seconds * (len(techniques) + 1)
        result = json.loads(
            self.omnishadow("bench", self.scene, *specs, "--time", seconds, "--json", "--out", self.folder / "bench")
        )
        self.renderer = result["context"]["renderer"]
        times: dict[tuple[str, str], list[float]] = defaultdict(list)
        for run in result["benchmarks"]:
            if run["run_type"] == "iteration":
                spec, phase = run["run_name"].removeprefix(result["results"][0]["scene"] + "/").rsplit("/", 1)
                times[spec, phase].append(run["real_time"])
        return times

    def time_presets(self, techniques: list[str]) -> None:
        while len((times := self.bench(techniques))[FLOOR, "frame"]) < LEAST_FRAMES:
            self.patience *= 1.5
        for technique in techniques:
            spec, entry = self.spec(technique), self.entries[technique]
            entry.costs.append(median(on - off for on, off in zip(times[spec, "frame"], times[FLOOR, "frame"])))
            entry.passes.append(median(times[spec, "shadow_pass"]) + median(times[spec, "sampling"]))


def print_table(title: str, heads: list[str], rows: list[list[str]]) -> None:
    widths = [max(map(len, column)) for column in zip(heads, *rows)]
    print(f"\n{title}")
    for first, *rest in [heads, *rows]:
        print(first.ljust(widths[0]), *(text.rjust(width) for text, width in zip(rest, widths[1:])), sep="  ")


def print_figures(title: str, columns: dict[str, tuple[str, list[float]]], scenes: list[str]) -> None:
    """A row for each scene, and the geometric means. A column is a format and a value for each scene."""
    rows = [[scene, *(form.format(values[i]) for form, values in columns.values())] for i, scene in enumerate(scenes)]
    means = [form.format(geometric_mean(values)) if min(values) > 0 else "-" for form, values in columns.values()]
    print_table(title, ["scene", *columns], [*rows, ["geometric mean", *means]])


def ratio(ours: float, theirs: float) -> float:
    return ours / theirs if theirs > 0 else float("nan")


def print_results(contests: list[Contest], engines: list[str], ours: list[str]) -> None:
    scenes = [contest.glb.stem for contest in contests]
    entries = {name: [contest.entries[name] for contest in contests] for name in contests[0].entries}
    costs = {name: ("{:.2f}", [entry.cost for entry in column]) for name, column in entries.items()}
    print_figures("Shadow cost, ms: a frame with shadows redrawn, less a frame without", costs, scenes)
    errors = {name: ("{:.3%}", [entry.error for entry in column]) for name, column in entries.items()}
    print_figures("Error", errors, scenes)
    settings = [[contest.glb.stem, *(str(contest.settings[key]) for key in SETTINGS)] for contest in contests]
    print_table("The engines' settings", ["scene", *SETTINGS], settings)

    fastest = [min((contest.entries[name] for name in engines), key=lambda e: e.cost) for contest in contests]
    for name in ours:
        to_engine, to_baseline = list(zip(entries[name], fastest)), list(zip(entries[name], entries[BASELINE]))
        ratios = {
            "cost / engine": [ratio(a.cost, b.cost) for a, b in to_engine],
            "error / engine": [ratio(a.error, b.error) for a, b in to_engine],
            "pass+sampling / base": [ratio(median(a.passes), median(b.passes)) for a, b in to_baseline],
            "error / base": [ratio(a.error, b.error) for a, b in to_baseline],
            "wrong / base": [ratio(a.wrong, b.wrong) for a, b in to_baseline],
        }
        title = f"{name}, over each scene's fastest engine and over {BASELINE} (base)"
        print_figures(title, {head: ("{:.3f}", values) for head, values in ratios.items()}, scenes)


def parse_options() -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="bench/peers/run", description=__doc__)
    parser.add_argument("scenes", nargs="+", metavar="SCENE", help="as omnishadow takes it, with one light")
    parser.add_argument("-t", dest="techniques", action="append", metavar="SPEC", help="ours (default: fast)")
    parser.add_argument("--rounds", type=int, default=7, help="turns that each takes on a scene (default: 7)")
    parser.add_argument("--seconds", type=float, default=1.2, help="the length of a turn (default: 1.2)")
    parser.add_argument("--set", type=json.loads, default={}, metavar="JSON", help="fixed engine settings")
    parser.add_argument("--out", type=Path, default=Path("out/peers"), help="for masks, diffs and peers.json")
    parser.add_argument("--binary", default=str(HERE.parents[1] / "build/omnishadow"))
    options = parser.parse_args()
    if options.rounds < 1 or options.seconds <= 0:
        parser.error("--rounds and --seconds must be positive")
    if unknown := set(options.set) - set(SETTINGS):
        parser.error(f"--set: no setting {', '.join(unknown)}; there are {', '.join(SETTINGS)}")
    return options


def main() -> None:
    options = parse_options()
    ours = options.techniques or ["fast"]
    techniques = list(dict.fromkeys([BASELINE, *ours]))
    contests = [Contest(options, scene, options.out.resolve() / str(i)) for i, scene in enumerate(options.scenes)]
    engines = [
        Engine("Panda3D", [sys.executable, str(HERE / "panda.py")]),
        Engine("three.js", ["node", str(HERE / "three/serve.js")]),
    ]
    try:
        for contest in contests:
            print(f"{contest.glb.stem}: masks in {contest.folder}", file=sys.stderr)
            if not options.set:
                contest.choose_settings(engines[0])
            for engine in engines:
                contest.entries[engine.name] = contest.tried(engine, contest.settings)
            for i, technique in enumerate(techniques):
                contest.enter_preset(technique, contest.folder / f"omnishadow-{i}")
            for _ in range(options.rounds):
                contest.time_engine(engines[0])
                contest.time_presets(techniques)
                contest.time_engine(engines[1])
    finally:
        for engine in engines:
            engine.close()

    drivers = [*(engine.about for engine in engines), f"omnishadow on {contests[0].renderer}"]
    print(*drivers, sep="\n")
    print_results(contests, [engine.name for engine in engines], ours)
    scenes = [
        {"scene": c.glb.stem, "settings": c.settings, "entries": {name: vars(e) for name, e in c.entries.items()}}
        for c in contests
    ]
    (options.out / "peers.json").write_text(json.dumps({"format": 1, "drivers": drivers, "scenes": scenes}, indent=1))


if __name__ == "__main__":
    main()
