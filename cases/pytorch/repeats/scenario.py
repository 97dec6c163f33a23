"""Profiles three repeats of a schedule, each into log/HOST_PID.STAMP.pt.trace.json.gz."""

import torch
from torch.profiler import ProfilerActivity, profile, record_function, schedule, tensorboard_trace_handler

torch.set_num_threads(1)
values = torch.ones(4, 4)
with profile(
    activities=[ProfilerActivity.CPU],
    schedule=schedule(wait=1, warmup=1, active=2, repeat=3),
    on_trace_ready=tensorboard_trace_handler("log", use_gzip=True),
) as profiler:
    for step in range(12):
        with record_function(f"work {step}"):
            values.mm(values)
        profiler.step()
