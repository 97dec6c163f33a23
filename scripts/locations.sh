# shellcheck shell=bash disable=SC2034
# Where things are, for the other scripts. The environments are outside the checkout, so that clones share them.
root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
environments=${TRACEGOLD_ENVIRONMENTS:-${XDG_CACHE_HOME:-$HOME/.cache}/tracegold}
cores=$(getconf _NPROCESSORS_ONLN)
command -v nproc >/dev/null && cores=$(nproc) # fewer, where this process may not use them all
