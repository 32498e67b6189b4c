#!/usr/bin/env bash
# Times each engine on growing boards, and writes times.csv and times.svg. Run it again to go on after a kill.
# Usage: dp-vs-backtracking.sh [LAST_N [SECONDS_PER_CASE]]
set -euo pipefail

# Exit code 3 means that some case ran out of time, which is the point here.
tilecount sweep '{n}x{n}' --squares 1,2 -p "n=2..${1:-30}" -p method=backtrack,memo,split --engine '{method}' \
    --timeout "${2:-5}" -o times.csv --resume --plot times.svg || [[ $? == 3 ]]
