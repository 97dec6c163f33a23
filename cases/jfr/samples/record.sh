#!/usr/bin/env bash
# Records the workload, and prints the recording twice: as JSON, and as text that is then folded.
set -euo pipefail
here=$(dirname "$0")

javac -d classes "$here/Workload.java"
# Compiled code would have both functions inlined.
java -Xint -XX:StartFlightRecording=filename=run.jfr,settings="$here/samples.jfc" -cp classes Workload
jfr print --json --stack-depth 64 run.jfr >run.json
jfr print --stack-depth 64 run.jfr | awk '
  /stackTrace = \[/ { stack = ""; inside = 1; next }
  inside && /^ *\]$/ { print stack, 1; inside = 0 }
  inside && $1 != "..." { sub(/\(.*/, "", $1); stack = $1 (stack == "" ? "" : ";" stack) }' >printed.folded
