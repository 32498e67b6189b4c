#!/usr/bin/env bash
# Times the commands that should answer at once, beside their targets. It reports a miss, but does not fail for one.
# Usage: response-times.sh
set -euo pipefail

# Its arguments are the target in milliseconds, the exit code that is expected, and the arguments of "count".
report() {
    local target=$1 expected=$2 status=0 started milliseconds verdict=ok
    shift 2
    started=$(date +%s%3N)
    tilecount count "$@" &> /dev/null || status=$?
    milliseconds=$(($(date +%s%3N) - started))
    if ((status != expected)); then verdict="exit $status"; elif ((milliseconds > target)); then verdict=slow; fi
    printf '%-7s %5d ms of %4d  count %s\n' "$verdict" "$milliseconds" "$target" "$*"
}

# Hopeless work should be refused within a second. The time limit ends any that is begun all the same.
refusal() { report 1000 3 "$@" --timeout 20; }
# An estimate should take about two seconds at most, whatever the problem.
estimate() { report 2500 0 "$@" --estimate; }

refusal 100x100 --squares 1,2
refusal 1000000x1000000 --squares 1,2
refusal aztec:7000 --tiles domino
refusal 1000000000x1000000000 --tiles 1x1,1x2 --orient fixed
refusal 999999999x1100000000 --tiles 1x22,1x33 --orient fixed
refusal 1000000000x4 --squares 1,2 --by total --mod 7
refusal 3x1000000000 --tiles 1x1,L3 --by L3
refusal 1000000000x4 --tiles 1x1,2x2,1x2:0..1 --by total --mod 7
refusal 1000000000000x4 --tiles domino --engine memo
refusal 4000000000x5 --squares 1,2 --sum 2x2
estimate 24x24 --tiles domino --wrap torus
estimate 14x15 --tiles hexominoes:1
