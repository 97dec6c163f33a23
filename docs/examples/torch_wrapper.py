"""Runs a program under PyTorch's profiler, for `tracegold examine`."""

import runpy
import sys

from torch.profiler import profile

with profile(with_stack=True) as profiler:
    runpy.run_path(sys.argv[1], run_name="__main__")
profiler.export_chrome_trace("trace.json")
