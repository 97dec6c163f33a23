"""Runs `tracegold examine` on every profiler that installs here, and prints the table of docs/examine.md."""

import argparse
import json
import re
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any, NamedTuple


class Profiler(NamedTuple):
    name: str
    language: str
    version: str  # a line of shell that prints it
    line: str  # of shell, in which $0 is the program
    flags: tuple[str, ...] = ()


def python_of(environment: str) -> str:
    return f"$ENVIRONMENTS/{environment}/bin/python"


def package(environment: str, name: str) -> str:
    return f"{python_of(environment)} -c \"import importlib.metadata as m; print(m.version('{name}'))\""


SAMPLERS, EXAMINED, TORCH = python_of("samplers"), python_of("examined"), python_of("pytorch")
PY_SPY, AUSTIN = "$ENVIRONMENTS/samplers/bin/py-spy", "$ENVIRONMENTS/austin/bin/austin"
UNDER_TORCH = """import runpy, sys, torch
with torch.profiler.profile(with_stack=True) as profile:
    runpy.run_path(sys.argv[1], run_name="__main__")
profile.export_chrome_trace("trace.json")"""
FOLDED_BY_PPROF = "google-pprof --collapsed $0 cpu.prof >cpu.folded && rm cpu.prof*"
PROFILERS = [
    Profiler("cProfile", "python", f"{SAMPLERS} -V", f"{SAMPLERS} -m cProfile -o out.prof $0"),
    Profiler("cProfile, newer", "python", f"{TORCH} -V", f"{TORCH} -m cProfile -o out.prof $0"),
    Profiler("yappi", "python", package("examined", "yappi"), f"{EXAMINED} -m yappi -c wall -f pstat -o out.prof $0"),
    Profiler("py-spy, raw", "python", f"{PY_SPY} -V", f"{PY_SPY} record -s -f raw -o out.folded -- {SAMPLERS} $0"),
    Profiler("py-spy, chrometrace", "python", f"{PY_SPY} -V", f"{PY_SPY} record --idle -f chrometrace -o t.json -- {SAMPLERS} $0"),
    Profiler("pyinstrument, json", "python", package("samplers", "pyinstrument"), f"{SAMPLERS} -m pyinstrument -r json -o out.json $0"),
    Profiler("pyinstrument, speedscope", "python", package("samplers", "pyinstrument"), f"{SAMPLERS} -m pyinstrument -r speedscope -o out.json $0"),
    Profiler("Austin", "python", f"{AUSTIN} -V", f"{AUSTIN} -i 2ms -o out.txt {SAMPLERS} $0"),
    Profiler("Scalene", "python", package("examined", "scalene"), f"{EXAMINED} -m scalene --cpu-only --no-browser --cli --json --outfile out.json $0"),
    Profiler("memray", "python", package("examined", "memray"), f"{EXAMINED} -m memray run -q -o out.bin $0 && {EXAMINED} -m memray transform gprof2dot -o out.json out.bin >&2 && rm out.bin"),
    Profiler("VizTracer", "python", package("examined", "viztracer"), f"{EXAMINED} -m viztracer --quiet --ignore_multiprocess -o t.json $0"),
    Profiler("PyTorch, with_stack", "python", package("pytorch", "torch"), f"{TORCH} -c '{UNDER_TORCH}' $0"),
    Profiler("perf", "c", "perf -v", "perf record -q -N -e cpu-clock:u -F 499 -g -o perf.data $0", ("--depth=127",)),
    Profiler("gprof", "c", "gprof -v", "$0", ("--cflags=-pg",)),
    Profiler("gperftools", "c", "dpkg-query -W google-perftools", f"CPUPROFILE=cpu.prof $0 && {FOLDED_BY_PPROF}", ("--cflags=-Wl,--no-as-needed -lprofiler", "--depth=250")),
    Profiler("uftrace", "c", "uftrace -V", "uftrace record --no-event $0 && uftrace dump --chrome >t.json && rm -r uftrace.data", ("--cflags=-pg",)),
    Profiler("callgrind", "c", "valgrind --version", "valgrind -q --tool=callgrind $0"),
    Profiler("Massif", "c", "valgrind --version", "valgrind -q --tool=massif --depth=200 --threshold=0 --peak-inaccuracy=0 $0", ("--depth=200",)),
    Profiler("DHAT", "c", "valgrind --version", "valgrind -q --tool=dhat --num-callers=500 $0"),
    Profiler("node, CPU", "javascript", "node -v", "node --cpu-prof $0", ("--depth=250",)),
    Profiler("node, heap", "javascript", "node -v", "node --heap-prof --heap-prof-interval=65536 $0", ("--depth=120",)),
    Profiler("JFR", "java", "java --version", "java -XX:StartFlightRecording=filename=r.jfr,settings=profile $0 >&2", ("--depth=64",)),
]  # fmt: skip


def examine(profiler: Profiler, options: argparse.Namespace) -> dict[str, Any]:
    line = profiler.line.replace("$ENVIRONMENTS", options.environments)
    command = [options.tracegold, "examine", *options.programs, "--language", profiler.language, *profiler.flags]
    ran = subprocess.run(
        [*command, "--format=json", "--", "sh", "-c", line, "${program}"], capture_output=True, check=False
    )
    report: dict[str, Any] = json.loads(ran.stdout)
    if options.reports:
        (options.reports / f"{profiler.name}.json").write_bytes(ran.stdout)
    return report


def row_of(profiler: Profiler, options: argparse.Namespace) -> str:
    asked = profiler.version.replace("$ENVIRONMENTS", options.environments)
    version = re.search(
        r"\d+(\.\d+)+", subprocess.run(asked, shell=True, capture_output=True, text=True, check=False).stdout
    )
    if version is None:
        return f"| {profiler.name} | not installed | | | |"
    cases = examine(profiler, options)["cases"]

    def having(*statuses: str) -> list[str]:
        return [f"`{case['name']}`" for case in cases if case["status"] in statuses]

    failed, skipped = ", ".join(having("failed", "broken")), ", ".join(having("skipped"))
    return f"| {profiler.name} | {version[0]} | {len(having('passed'))} | {failed} | {skipped} |"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("tracegold")
    parser.add_argument("environments")
    parser.add_argument("--only", default="", help="A regular expression for the profilers' names.")
    parser.add_argument("--programs", nargs="*", default=[])
    parser.add_argument("--reports", type=Path, help="A folder for each one's JSON report.")
    parser.add_argument("--jobs", type=int, default=2)
    options = parser.parse_args()
    chosen = [profiler for profiler in PROFILERS if re.search(options.only, profiler.name)]
    print("| Profiler | Version | Pass | Fail | Skipped |\n|---|---|--:|---|---|")
    with ThreadPoolExecutor(options.jobs) as pool:
        for row in pool.map(lambda profiler: row_of(profiler, options), chosen):
            print(row)
            sys.stdout.flush()


if __name__ == "__main__":
    main()
