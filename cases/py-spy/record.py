"""Runs this environment's py-spy on the workload: record.py FORMAT FILE."""

import subprocess
import sys
from pathlib import Path

form, output = sys.argv[1:]
py_spy = Path(sys.executable).with_name("py-spy")
workload = Path(__file__).with_name("workload.py")
# A higher rate would only sample the same place again while the workload waits for a core.
command = [str(py_spy), "record", "--rate", "80", "--format", form, "--output", output]
status = subprocess.run([*command, "--", sys.executable, "-I", str(workload)], check=False).returncode
# py-spy sometimes fails with "No child process" once it has written the profile.
sys.exit(0 if Path(output).exists() else status or 1)
