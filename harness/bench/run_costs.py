"""Measures what `run`, `update`, `audit` and Ctrl-C cost on a generated trace with an exact golden."""

import argparse
import json
import shutil
import signal
import subprocess
import time
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from statistics import median

from measure import STEPS_FOR_200_MB, cpu_of_children, run_once, shell, working_folder

AUDITED_MEGABYTES = 7
SCRATCH = Path("scratch")
# Between them they fall into reading the output, reading the golden and writing a new one.
INTERRUPT_SHARES = (0.2, 0.5, 0.8)


@dataclass(frozen=True)
class Cost:
    seconds: float
    cpu_seconds: float
    peak_bytes: int


def cost_of(command: str, repeats: int, status: int = 0, before: Callable[[], None] = lambda: None) -> Cost:
    costs = []
    for _ in range(repeats):
        before()
        cpu = cpu_of_children()
        run = run_once(command, status)
        costs.append(Cost(run.seconds, cpu_of_children() - cpu, run.peak_bytes))
    return Cost(
        median(cost.seconds for cost in costs),
        median(cost.cpu_seconds for cost in costs),
        max(cost.peak_bytes for cost in costs),
    )


def generate(megabytes: float, seed: int, file: str) -> None:
    shell(f"tracegold-bench generate {max(1, round(megabytes * STEPS_FOR_200_MB / 200))} {seed} >{file}")


def add_case(name: str) -> None:
    """Its scenario only links NAME.json, so that nearly all of the cost is tracegold's."""
    folder = Path("cases") / name
    folder.mkdir(parents=True)
    output = {"golden": "exact", "roles": {"clock": "unknown"}}  # the generated times are not those of this run
    case = {"run": ["ln", f"${{root}}/{name}.json", "trace.json"], "outputs": {"trace.json": output}}
    (folder / "case.json").write_text(json.dumps(case))


def on_case(verb: str, name: str = "large") -> str:
    return f"tracegold {verb} --scratch {SCRATCH} {name}"


def clear(folder: Path) -> None:
    shutil.rmtree(folder, ignore_errors=True)


def print_row(work: str, cost: Cost, figure: str, aim: str) -> None:
    cells = f"{cost.seconds:.2f} | {cost.cpu_seconds:.2f} | {cost.peak_bytes / 1e6:.0f}"
    print(f"| {work} | {cells} | {figure} | {aim} |", flush=True)


def seconds_to_stop(command: str, after: float) -> float | None:
    """None where the command had ended by then."""
    with subprocess.Popen(command.split(), stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL) as process:
        time.sleep(after)
        if process.poll() is not None:
            return None
        began = time.perf_counter()
        process.send_signal(signal.SIGINT)
        process.wait()
        return time.perf_counter() - began


def print_interrupts(work: str, command: str, whole: Cost) -> None:
    waits = [seconds_to_stop(command, whole.seconds * share) for share in INTERRUPT_SHARES]
    longest = max((wait for wait in waits if wait is not None), default=None)
    figure = "ended before it" if longest is None else f"{longest:.2f} s at most"
    print(f"| Ctrl-C during {work} | | | | {figure} | at once |", flush=True)


def measure_large_trace(megabytes: float, repeats: int) -> None:
    generate(megabytes, 1, "large.json")
    add_case("large")
    size = Path("large.json").stat().st_size
    golden = Path("golden/large")

    def print_update(work: str, cost: Cost) -> None:
        print_row(work, cost, f"{cost.peak_bytes / size:.2f} of the file in memory", "0.5")

    print_update("`update`, first", cost_of(on_case("update"), repeats, before=lambda: clear(golden)))
    print_update("`update`, nothing changed", cost_of(on_case("update"), repeats))
    both = cost_of("tracegold check large.json && tracegold diff golden/large/trace.json large.json", repeats)
    print_row("`check` plus `diff`", both, "", "")
    run = cost_of(on_case("run"), repeats)
    print_row("`run`", run, f"{run.cpu_seconds / both.cpu_seconds:.2f} times their CPU", "1.2")

    generate(megabytes, 2, "large.json")
    failing = cost_of(on_case("run"), repeats, status=1, before=lambda: clear(SCRATCH))
    print_update("`run` that fails, and keeps a new golden", failing)
    diff = "tracegold diff golden/large/trace.json large.json"
    print_interrupts("`diff`", diff, cost_of(diff, 1, status=1))
    print_interrupts("`run`", on_case("run"), failing)
    print_interrupts("`update`", on_case("update"), failing)
    clear(SCRATCH)


def measure_audit(megabytes: float, repeats: int) -> None:
    generate(megabytes, 1, "audited.json")
    add_case("audited")
    shell(on_case("update", "audited"))
    audit = cost_of(on_case("audit", "audited"), repeats)
    print_row(f"`audit` of {megabytes:g} MB", audit, f"{audit.seconds:.1f} s", f"2 s for {AUDITED_MEGABYTES} MB")
    print_interrupts("`audit`", on_case("audit", "audited"), audit)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--build", type=Path, required=True)
    parser.add_argument("--costs", action="store_true", required=True)
    parser.add_argument("--megabytes", type=float, default=200, help="of the large trace")
    parser.add_argument("--repeats", type=int, default=1)
    options = parser.parse_args()
    print(f"\nA generated trace of {options.megabytes:g} MB with an exact golden\n")
    print("| Work | Seconds | CPU seconds | Peak MB | Figure | Aim |\n|---|--:|--:|--:|---|---|", flush=True)
    with working_folder(options.build.resolve()):
        measure_large_trace(options.megabytes, options.repeats)
        measure_audit(min(options.megabytes, AUDITED_MEGABYTES), options.repeats)


if __name__ == "__main__":
    main()
