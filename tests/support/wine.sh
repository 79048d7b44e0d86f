#!/usr/bin/env bash
# Runs a Windows program. Its output goes through a file, since node.exe cannot use one of Linux's pipes.
output=$(mktemp)
trap 'cat "$output"; rm "$output"' EXIT
wine "$@" >"$output" 2>&1 </dev/null
