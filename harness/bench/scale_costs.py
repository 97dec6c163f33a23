"""Measures input that is large in one way: many keys, outputs, shuffled rows, cells or levels. scripts/bench runs it."""

import argparse
import json
import random
from collections.abc import Iterable
from pathlib import Path
from statistics import median

from measure import cpu_of_children, run_once, shell, working_folder

KEYS = 60_000
OUTPUTS = 3_000
SHUFFLED_ROWS = 100_000
CHECKED_ROWS = 500_000
OBJECT_KEYS = 1_000_000
DEPTH = 900
LEAVES = 50_000
HEADERS = ("name", "calls", "total_us", "avg_us", "device")

Row = tuple[str, int, float, float, str]


class CostTable:
    def __init__(self, repeats: int) -> None:
        self.repeats = repeats
        print("\n| Input | Command | CPU seconds | Peak MB | Peak / input |\n|---|---|--:|--:|--:|")

    def add(self, what: str, arguments: str, status: int = 0) -> None:
        seconds = []
        peak = 0
        for _ in range(self.repeats):
            before = cpu_of_children()
            peak = max(peak, run_once(f"tracegold {arguments} >/dev/null", status).peak_bytes)
            seconds.append(cpu_of_children() - before)
        size = sum(Path(word).stat().st_size for word in arguments.split() if Path(word).is_file())
        ratio = f"{peak / size:.1f}" if size else ""
        print(f"| {what} | `{arguments}` | {median(seconds):.2f} | {peak / 1e6:.0f} | {ratio} |", flush=True)


def write_trace(file: str, arguments: Iterable[dict[str, int]]) -> None:
    event = {"ph": "X", "name": "step", "pid": 1, "tid": 1, "dur": 5}
    Path(file).write_text(json.dumps([{**event, "ts": 10 * i, "args": args} for i, args in enumerate(arguments)]))


def measure_keys(table: CostTable, keys: int) -> None:
    for file, changed in (("a.json", -1), ("b.json", keys // 2)):
        write_trace(file, ({f"k{i}": i + (i == changed)} for i in range(keys)))
    what = f"{keys:,} argument keys"
    table.add(what, "check a.json")
    table.add(what, "show --shape a.json")
    table.add(what, "diff a.json b.json", 1)


def measure_outputs(table: CostTable, outputs: int) -> None:
    """Tables that must agree with each other, each found by a glob."""
    root = f"suite{outputs}"
    folder = Path(root, "cases", "many")
    folder.mkdir(parents=True)
    for i in range(outputs):
        (folder / f"table{i}.run.csv").write_text("name,calls,total_us\nload,2,30\nstore,1,10\n")
    (folder / "case.json").write_text(json.dumps({"outputs": {f"table{i}.*.csv": {} for i in range(outputs)}}))
    shell(f"tracegold update --root {root}")
    table.add(f"{outputs:,} outputs", f"run --root {root}")


def random_rows(count: int) -> list[Row]:
    source = random.Random(1)
    measured = ((source.randrange(1, 1000), source.randrange(1, 10_000) / 100) for _ in range(count))
    return [(f"op_{i}", calls, round(calls * mean, 2), mean, "cpu") for i, (calls, mean) in enumerate(measured)]


def write_rows(stem: str, rows: list[Row]) -> None:
    Path(f"{stem}.csv").write_text("".join(",".join(map(str, row)) + "\n" for row in [HEADERS, *rows]))
    Path(f"{stem}.json").write_text(json.dumps([dict(zip(HEADERS, row, strict=True)) for row in rows]))


def measure_shuffled(table: CostTable, count: int) -> None:
    rows = random_rows(count)
    write_rows("a", rows)
    random.Random(2).shuffle(rows)
    write_rows("b", rows)
    for kind in ("csv", "json"):
        for flags, status in (("", 1), (" --key name", 0), (" --shape", 0)):
            table.add(f"{count:,} shuffled rows", f"diff a.{kind} b.{kind}{flags}", status)


def measure_memory(table: CostTable, count: int) -> None:
    write_rows("a", random_rows(count))
    for kind in ("csv", "json"):
        table.add(f"{count:,} rows", f"check a.{kind}")


def measure_object(table: CostTable, keys: int) -> None:
    """Against one with a changed value, and one with other keys."""
    for file, stem, changed in (("a.json", "k", -1), ("b.json", "k", 7), ("c.json", "other", -1)):
        Path(file).write_text(json.dumps({f"{stem}{i}": i + (i == changed) for i in range(keys)}))
    for file in ("b.json", "c.json"):
        table.add(f"an object of {keys:,} keys", f"diff a.json {file}", 1)


def measure_depth(table: CostTable, leaves: int) -> None:
    """A heap profile of V8, whose many small functions are called from the end of a long chain."""

    def opening(name: str) -> str:
        return f'{{"callFrame": {{"functionName": "{name}"}}, "selfSize": 16, "children": ['

    chain = "".join(opening(f"f{i}") for i in range(DEPTH))
    tree = chain + ", ".join(opening(f"g{i}") + "]}" for i in range(leaves)) + "]}" * DEPTH
    Path("a.heapprofile").write_text(f'{{"head": {tree}, "samples": []}}')
    table.add(f"{leaves:,} functions, {DEPTH} deep", "show a.heapprofile")


def measure_streams(table: CostTable, count: int) -> None:
    event = {"ph": "X", "name": "step", "pid": 1, "tid": 1, "dur": 5}
    Path("a.jsonl").write_text("".join(json.dumps({**event, "ts": 10 * i + 3}) + "\n" for i in range(2 * count)))
    table.add(f"{2 * count:,} events as JSON Lines", "check a.jsonl")
    start = 1_750_000_000_000_000_000
    spans = [
        {
            "traceId": f"{i + 1:032x}",
            "spanId": f"{i + 1:016x}",
            "name": "get",
            "startTimeUnixNano": str(start + 10_007 * i),
            "endTimeUnixNano": str(start + 10_007 * i + 5003),
            "attributes": [{"key": "http.method", "value": {"stringValue": "GET"}}],
        }
        for i in range(count)
    ]
    Path("a.json").write_text(json.dumps({"resourceSpans": [{"scopeSpans": [{"spans": spans}]}]}))
    table.add(f"{count:,} spans of OTLP", "check a.json")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--build", type=Path, required=True)
    parser.add_argument("--scale", type=float, nargs="?", const=1.0, required=True, help="multiplies every size")
    parser.add_argument("--repeats", type=int, default=1)
    options = parser.parse_args()

    def scaled(count: int) -> int:
        return max(round(count * float(options.scale)), 10)

    with working_folder(options.build.resolve()):
        table = CostTable(options.repeats)
        # At two sizes, since linear work takes twice as long for twice as much.
        for divisor in (2, 1):
            measure_keys(table, scaled(KEYS // divisor))
        for outputs in sorted({scaled(OUTPUTS // 2), scaled(OUTPUTS)}):
            measure_outputs(table, outputs)
        measure_shuffled(table, scaled(SHUFFLED_ROWS))
        measure_memory(table, scaled(CHECKED_ROWS))
        for divisor in (10, 1):
            measure_object(table, scaled(OBJECT_KEYS // divisor))
            measure_depth(table, scaled(LEAVES // divisor))
        measure_streams(table, scaled(CHECKED_ROWS))


if __name__ == "__main__":
    main()
