#!/usr/bin/env bash
# Prints the b-file of OEIS A045846, the tilings of an n x n board by squares.
# Usage: bfile.sh [LAST_N]
set -euo pipefail

tilecount sweep '{n}x{n}' --squares all -p "n=0..${1:-16}" --verify --format bfile
