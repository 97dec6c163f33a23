"""Times commands on generated input and prints the results as Markdown tables. scripts/bench runs it."""

import argparse
import json
import os
import random
import resource
import shlex
import shutil
import subprocess
import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from statistics import median

from scripting import measure_scripting

STEPS_FOR_200_MB = 1100
REPEATS = 5
LONGEST_REPORT = 50_000
PARSE = "tracegold-bench parse a.json"


@dataclass(frozen=True)
class Run:
    seconds: float
    peak_bytes: int


def run_once(command: str, status: int = 0) -> Run:
    began = time.perf_counter()
    # GNU time reads the peak, since a child of this process would inherit this one's.
    done = subprocess.run(
        ["time", "--quiet", "--format=%M", "--output=peak", "bash", "-c", command], capture_output=True, check=False
    )
    seconds = time.perf_counter() - began
    if done.returncode != status or len(done.stdout) > LONGEST_REPORT:
        raise SystemExit(f"{command} exited with {done.returncode}, after {len(done.stdout)} bytes of report")
    return Run(seconds, int(Path("peak").read_text()) * 1024)


def cpu_of_children() -> float:
    """In seconds, of all commands that have ended so far."""
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def seconds_for(command: str, status: int = 0) -> float:
    return median(run_once(command, status).seconds for _ in range(REPEATS))


def shell(command: str) -> None:
    subprocess.run(["bash", "-c", command], check=True, stdout=subprocess.DEVNULL)


def make_traces(steps: int) -> None:
    """a.json; changed.json, with a time changed by 1 ns and two events renamed; other.json, another run."""
    shell(f"tracegold-bench generate {steps} 1 >a.json; tracegold-bench generate {steps} 2 >other.json")
    shutil.copyfile("a.json", "changed.json")
    size = Path("a.json").stat().st_size
    with open("changed.json", "r+b") as file:
        for share, marker in ((0.05, b'"name": "aten::'), (0.3, b'"name": "aten::'), (0.9, b', "dur": ')):
            file.seek(int(size * share))
            text = file.read(4096)
            at = text.index(marker) + (-1 if b"dur" in marker else len(marker))
            file.seek(int(size * share) + at)
            file.write(bytes([text[at] ^ 1]))
    os.sync()


class TraceTable:
    def __init__(self, name: str, repeats: int = REPEATS) -> None:
        self.repeats = repeats
        self.size = Path("a.json").stat().st_size
        print(f"\n{name}, {self.size / 1e6:.0f} MB\n")
        print("| Task | Seconds | x B | Peak MB | Share of input |\n|---|--:|--:|--:|--:|")

    def add(self, task: str, command: str, status: int = 0, files: int = 1, repeats: int = 0) -> None:
        """B is measured again before each run, since the speed of a shared machine drifts."""
        pairs = [(run_once(PARSE), run_once(command, status)) for _ in range(repeats or self.repeats)]
        seconds = median(run.seconds for _, run in pairs)
        ratio = median(run.seconds / parse.seconds for parse, run in pairs)
        peak = max(run.peak_bytes for _, run in pairs)
        print(
            f"| {task} | {seconds:.2f} | {ratio:.2f} | {peak / 1e6:.0f} | {peak / self.size / files:.2f} |", flush=True
        )


def measure_traces(steps: int, repeats: int = REPEATS) -> TraceTable:
    make_traces(steps)
    table = TraceTable("Generated trace", repeats)
    table.add("B, the parser alone", PARSE)
    table.add("`check`", "tracegold check a.json")
    table.add("`diff`, equal", "tracegold diff a.json a.json", files=2)
    table.add("`diff`, three changes", "tracegold diff a.json changed.json", 1, files=2)
    table.add("`diff`, every event differs", "tracegold diff a.json other.json", 1, files=2)
    table.add("`diff --shape`, two runs", "tracegold diff --shape a.json other.json", files=2)
    table.add("`diff --shape`, two changes", "tracegold diff --shape a.json changed.json", 1, files=2)
    return table


def measure_other_inputs(table: TraceTable) -> None:
    shell("gzip --keep a.json changed.json; sed 's/\"dur\": /&-/' a.json >negative.json")
    table.add("`check`, gzip", "tracegold check a.json.gz")
    table.add("`diff`, three changes, gzip", "tracegold diff a.json.gz changed.json.gz", 1, files=2)
    table.add("`check`, a fault in every span", "tracegold check negative.json", 1)


def measure_queries(table: TraceTable) -> None:
    by_category = "SELECT category, count(*), sum(duration_ns) FROM spans GROUP BY category"
    by_argument = (
        "SELECT min(work.start_ns - call.start_ns) FROM spans call JOIN spans work"
        " ON arg(call.id, 'correlation') = arg(work.id, 'correlation')"
        " WHERE call.category = 'cuda_runtime' AND work.category = 'kernel'"
    )
    table.add("`query`, time by category", f"tracegold query {shlex.quote(by_category)} a.json")
    table.add("`query`, a join by argument", f"tracegold query {shlex.quote(by_argument)} a.json")


def measure_other_tools(table: TraceTable, pytorch: Path) -> None:
    table.add("Python's `json.load`", """python3 -c 'import json; json.load(open("a.json"))'""", repeats=1)
    table.add("`jq -S` and `diff`", "jq -S . a.json >x & jq -S . changed.json >y; wait; diff x y", 1, 2, 1)
    if pytorch.exists():
        code = 'from torch.profiler._trace_validator import validate_trace; validate_trace("a.json")'
        table.add("PyTorch's validator, with its import", f"{pytorch} -c '{code}'", repeats=1)


def measure_recorded(trace: Path) -> None:
    shell(f"gzip --decompress --stdout --force {shlex.quote(str(trace))} >a.json")
    table = TraceTable(trace.name)
    verdict = subprocess.run(["tracegold", "check", "a.json"], stdout=subprocess.DEVNULL, check=False).returncode
    table.add("`check`", "tracegold check a.json", min(verdict, 1))
    table.add("`diff`, equal", "tracegold diff a.json a.json", files=2)
    table.add("`diff --shape`, equal", "tracegold diff --shape a.json a.json", files=2)


def make_tables() -> None:
    """a.txt, of 100,000 rows; b.txt, without one of them; small.txt, with the first three."""
    numbers = random.Random(1)
    rows = [f"op_{i:<12}{numbers.randrange(1, 999):>8}{numbers.uniform(1, 1e5):>14.3f}\n" for i in range(100_000)]
    header = f"{'Name':<15}{'Calls':>8}{'Total (us)':>14}\n"
    Path("a.txt").write_text(header + "".join(rows))
    Path("b.txt").write_text(header + "".join(rows[:500] + rows[501:]))
    Path("small.txt").write_text(header + "".join(rows[:3]))


def measure_tables_and_cases() -> None:
    make_tables()
    print("\n| Task | Result |\n|---|--:|")
    print(f"| `diff`, tables of 100,000 rows | {seconds_for('tracegold diff a.txt b.txt', 1):.2f} s |")

    cases = 1000
    command = ["cat", str(Path("small.txt").resolve())]
    for i in range(cases):
        Path(f"cases/{i}").mkdir(parents=True)
        Path(f"cases/{i}/case.json").write_text(json.dumps({"run": command, "outputs": {"stdout": {}}}))
    shell("tracegold update")
    alone = seconds_for(f"for i in $(seq {cases}); do cat small.txt; done >/dev/null")
    beyond = (seconds_for("tracegold run -j 1") - alone) / cases
    print(f"| `run -j 1`, each of {cases:,} cases beyond its scenario | {beyond * 1000:.1f} ms |")


def measure_generated(pytorch: Path, quick: bool) -> None:
    table = measure_traces(STEPS_FOR_200_MB)
    measure_other_inputs(table)
    measure_queries(table)
    if not quick:
        measure_other_tools(table, pytorch)
        measure_traces(10 * STEPS_FOR_200_MB, repeats=1)
    measure_tables_and_cases()
    measure_scripting(pytorch)


@contextmanager
def working_folder(build: Path) -> Iterator[None]:
    """An empty folder to work in, which is removed afterwards, with the programs of `build` on the PATH."""
    os.environ["PATH"] = f"{build}{os.pathsep}{os.environ['PATH']}"
    folder = build / "bench"
    shutil.rmtree(folder, ignore_errors=True)
    folder.mkdir()
    os.chdir(folder)
    try:
        yield
    finally:
        shutil.rmtree(folder)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--build", type=Path, required=True)
    parser.add_argument("--pytorch", type=Path, required=True)
    parser.add_argument("--quick", action="store_true")
    parser.add_argument("--scripting", action="store_true")
    parser.add_argument("traces", type=Path, nargs="*")
    options = parser.parse_args()
    traces = [trace.resolve() for trace in options.traces]
    with working_folder(options.build):
        for trace in traces:
            measure_recorded(trace)
        if options.scripting:
            measure_scripting(options.pytorch)
        elif not traces:
            measure_generated(options.pytorch, options.quick)


if __name__ == "__main__":
    main()
