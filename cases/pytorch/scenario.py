"""Profiles one workload with PyTorch, and writes trace.json and table.txt."""

import locale
import os
import sys
import time
from pathlib import Path

import torch
from torch.profiler import ProfilerActivity, profile, record_function

CPU = [ProfilerActivity.CPU]


def training() -> profile:
    model = torch.nn.Linear(32, 16)
    batch = torch.ones(8, 32)
    with profile(activities=CPU, record_shapes=True, profile_memory=True) as profiler:
        with record_function("forward"):
            loss = model(batch).relu().sum()
        with record_function("back <&> 'ward' 100% {x}"):
            loss.backward()
    return profiler


def schedule() -> profile:
    values = torch.ones(4, 4)
    steps = torch.profiler.schedule(wait=1, warmup=1, active=2, repeat=1)
    with profile(activities=CPU, schedule=steps) as profiler:
        for step in range(5):
            with record_function(f"work {step}"):
                values.mm(values)
            profiler.step()
    return profiler


def sleep() -> profile:
    # Ten spans of this length are enough for number.float32 to tell a float from an integer.
    with profile(activities=CPU) as profiler:
        for _ in range(10):
            with record_function("nap"):
                time.sleep(0.15)
    return profiler


def sleep_until_round_time() -> None:
    # On scripted clocks, it then no longer matters how often the imports read the time. Python rounds a sleep up.
    period_ns = 500_000_000
    time.sleep((period_ns - time.monotonic_ns() % period_ns - 0.5) / 1e9)


def step_and_nap() -> profile:
    model = torch.nn.Linear(4, 2)
    batch = torch.ones(8, 4)
    sleep_until_round_time()
    with profile(activities=CPU) as profiler:
        with record_function("step"):
            model(batch).sum().backward()
        with record_function("nap"):
            time.sleep(float(os.environ.get("NAP_SECONDS", "0.0005")))
    return profiler


def with_stack() -> profile:
    model = torch.nn.Sequential(torch.nn.Linear(8, 8), torch.nn.ReLU(), torch.nn.Linear(8, 2))
    batch = torch.ones(4, 8)

    def step() -> None:
        model(batch).sum().backward()

    step()  # The first call imports modules.
    with profile(activities=CPU, with_stack=True) as profiler:
        step()
        with record_function("nap"):
            time.sleep(0.02)
    return profiler


def comma_locale() -> profile:
    locale.setlocale(locale.LC_NUMERIC, "de_DE")
    if locale.localeconv()["decimal_point"] != ",":
        sys.exit("the locale has no decimal comma")
    values = torch.ones(4, 4)
    with profile(activities=CPU, record_shapes=True) as profiler:
        values.mul(1.5).sum()
    return profiler


def annotation(name: str) -> profile:
    with profile(activities=CPU) as profiler, record_function(name):
        torch.ones(1)
    return profiler


def main() -> None:
    torch.set_num_threads(1)
    known = (training, schedule, sleep, step_and_nap, with_stack, comma_locale)
    workloads = {workload.__name__: workload for workload in known}
    profiler = annotation(sys.argv[2]) if sys.argv[1] == "annotation" else workloads[sys.argv[1]]()
    profiler.export_chrome_trace("trace.json")
    table = profiler.key_averages().table(sort_by="self_cpu_time_total", row_limit=-1)
    Path("table.txt").write_text(table, encoding="utf-8")


if __name__ == "__main__":
    main()
