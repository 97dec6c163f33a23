"""Records two training steps as an execution trace, a Kineto trace and a table."""

from pathlib import Path

import torch
from torch.profiler import ExecutionTraceObserver, ProfilerActivity, profile, record_function

torch.set_num_threads(1)
model = torch.nn.Linear(4, 2)
batch = torch.ones(8, 4)
observer = ExecutionTraceObserver().register_callback("operators.json")
with profile(activities=[ProfilerActivity.CPU], execution_trace_observer=observer) as profiler:
    for _ in range(2):
        with record_function("step"):
            model(batch).sum().backward()
profiler.export_chrome_trace("trace.json")
Path("table.txt").write_text(profiler.key_averages().table(row_limit=-1), encoding="utf-8")
