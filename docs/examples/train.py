"""Profiles one training step with PyTorch, and writes trace.json, table.txt and operators.json."""

from pathlib import Path

import torch
from torch.profiler import ExecutionTraceObserver, profile, record_function

model = torch.nn.Linear(8, 4)
batch = torch.ones(2, 8)
observer = ExecutionTraceObserver().register_callback("operators.json")
with profile(record_shapes=True, execution_trace_observer=observer) as profiler, record_function("step"):
    model(batch).sum().backward()
observer.unregister_callback()
profiler.export_chrome_trace("trace.json")
Path("table.txt").write_text(profiler.key_averages().table(row_limit=-1, max_name_column_width=200))
