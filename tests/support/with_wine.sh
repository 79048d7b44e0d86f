#!/usr/bin/env bash
# Runs a command with a scratch Wine prefix, home and display, and with no network but loopback.
# Usage: with_wine.sh WINDOWS_PATH COMMAND...
set -euo pipefail

if [[ -z ${TOOLSLUICE_IS_OFFLINE:-} ]]; then
    TOOLSLUICE_IS_OFFLINE=1 exec unshare --map-root-user --net "$0" "$@"
fi
ip link set lo up

scratch=$(mktemp -d)
export HOME=$scratch WINEPREFIX=$scratch/wine WINEPATH=$1 WINEDEBUG=-all WINEDLLOVERRIDES='mscoree,mshtml,winemenubuilder.exe='
# Without a console, Qt Test would print only to a debugger. Wine passes on no plain QT_ variable.
export LC_ALL=C.UTF-8 WINEQT_FORCE_STDERR_LOGGING=1
unset TOOLSLUICE_HOME "${!XDG_@}"

mkfifo "$scratch/display"
Xvfb -displayfd 3 -screen 0 1440x900x24 -nolisten tcp 3>"$scratch/display" 2>/dev/null &
readonly screen=$!
trap 'wineserver --kill || true; wineserver --wait; kill "$screen"; rm -rf "$scratch"' EXIT
DISPLAY=:$(head -n 1 "$scratch/display")
export DISPLAY

mkdir "$WINEPREFIX"
wineserver --persistent
# A new prefix claims to be Windows 7, which Node refuses.
wine winecfg -v win10 >/dev/null 2>&1
"${@:2}"
