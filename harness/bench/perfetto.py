"""Times `tracegold check` on a generated Perfetto trace, and on one of ten times the size."""

import argparse
from pathlib import Path
from statistics import median

from measure import run_once, shell, working_folder

TRACE = Path("a.pftrace")


def measure_perfetto(megabytes: int, repeats: int) -> None:
    print("\n| Perfetto trace, MB | `check`, s | MB/s | Peak MB | Share of input |\n|--:|--:|--:|--:|--:|")
    for factor in (1, 10):
        shell(f"tracegold-bench perfetto {megabytes * factor * 10**6} >{TRACE}")
        size = TRACE.stat().st_size / 1e6
        # --strict, so that a trace of which a part went unread is not timed.
        runs = [run_once(f"tracegold check --strict {TRACE}") for _ in range(repeats)]
        seconds = median(run.seconds for run in runs)
        peak = max(run.peak_bytes for run in runs) / 1e6
        print(f"| {size:.0f} | {seconds:.2f} | {size / seconds:.0f} | {peak:.0f} | {peak / size:.2f} |", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--build", type=Path, required=True)
    parser.add_argument("--perfetto", action="store_true", help="how scripts/bench chooses this benchmark")
    parser.add_argument("--megabytes", type=int, default=200, help="of the smaller trace")
    parser.add_argument("--repeats", type=int, default=3)
    options = parser.parse_args()
    with working_folder(options.build.resolve()):
        measure_perfetto(options.megabytes, options.repeats)


if __name__ == "__main__":
    main()
