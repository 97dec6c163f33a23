#!/bin/sh
# Loads page.html in a Chromium that reaches no network, and leaves trace.pftrace.
set -eu
page=$(cd "$(dirname "$0")" && pwd)/page.html
set --
[ "$(id -u)" != 0 ] || set -- --no-sandbox # it does not start as root otherwise
chromium "$@" --headless --disable-gpu --disable-quic --no-first-run --disable-background-networking \
  --disable-component-update --disable-sync --host-resolver-rules='MAP * ~NOTFOUND' --user-data-dir="$PWD/profile" \
  --trace-startup='-*,blink.user_timing,blink.console' --trace-startup-format=proto --trace-startup-duration=0 \
  --trace-startup-file="$PWD/trace.pftrace" --dump-dom "file://$page" >/dev/null
rm -rf profile
