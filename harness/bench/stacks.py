"""Times `tracegold check` of generated stacks, folded and as pprof, beside `go tool pprof -top`."""

import argparse
import shutil
from pathlib import Path
from statistics import median

from measure import Run, run_once, shell, working_folder

CHECK = "tracegold check --limit document-bytes=3G"
GO_TOP = "go tool pprof -top -nodecount=20 -symbolize=none"


def print_row(stacks: int, task: str, file: str, runs: list[Run]) -> None:
    size = Path(file).stat().st_size / 1e6
    seconds = median(run.seconds for run in runs)
    peak = max(run.peak_bytes for run in runs) / 1e6
    print(f"| {stacks:,} | {task} | {size:.1f} | {seconds:.2f} | {peak:.0f} |", flush=True)


def measure_stacks(stacks: int, repeats: int) -> None:
    shell(f"set -o pipefail; tracegold-bench pprof {stacks} | gzip -1 >cpu.pprof")
    shell(f"tracegold-bench folded {stacks} >stacks.folded")
    tasks = [("`check`, folded", CHECK, "stacks.folded"), ("`check`, pprof", CHECK, "cpu.pprof")]
    if shutil.which("go"):
        tasks.append(("`go tool pprof -top`", GO_TOP, "cpu.pprof"))
    # In turns, since the speed of a shared machine drifts.
    rounds = [[run_once(f"{command} {file}") for _, command, file in tasks] for _ in range(repeats)]
    for (task, _, file), runs in zip(tasks, zip(*rounds, strict=True), strict=True):
        print_row(stacks, task, file, list(runs))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--build", type=Path, required=True)
    parser.add_argument("--stacks", type=int, nargs="?", const=1_000_000, required=True, help="the smaller number")
    parser.add_argument("--repeats", type=int, default=3, help="at the smaller size; the larger is measured once")
    options = parser.parse_args()
    if not shutil.which("go"):
        print("Go is not installed, so `go tool pprof` is left out.")
    print("\n| Stacks | Task | File MB | Seconds | Peak MB |\n|--:|---|--:|--:|--:|")
    with working_folder(options.build.resolve()):
        measure_stacks(options.stacks, options.repeats)
        measure_stacks(options.stacks * 10, 1)


if __name__ == "__main__":
    main()
