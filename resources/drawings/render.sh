#!/usr/bin/env bash
# Renders these drawings into the pictures that the programs embed, which therefore need no SVG module.
# It needs Debian's librsvg2-bin, icoutils and icnsutils.
set -euo pipefail
cd "$(dirname "${BASH_SOURCE[0]}")"

render() {
    rsvg-convert --width "$2" --height "$2" --output "$3" "$1.svg"
}

for drawing in tray-*.svg; do
    for side in 16 22 24 32 48 64; do
        render "${drawing%.svg}" "$side" "../icons/${drawing%.svg}-$side.png"
    done
done
for side in 16 32 48 128 256; do
    render toolsluice "$side" "../icons/toolsluice-$side.png"
done

# Qt takes the larger ones on a screen that is scaled.
for mark in check:14 down:10 up:10; do
    render "${mark%:*}" "${mark#*:}" "../style/${mark%:*}.png"
    for scale in 2 3; do
        render "${mark%:*}" $((${mark#*:} * scale)) "../style/${mark%:*}@${scale}x.png"
    done
done

icotool --create --output ../../packaging/windows/toolsluice.ico ../icons/toolsluice-{16,32,48}.png \
    --raw ../icons/toolsluice-256.png
png2icns ../../packaging/macos/toolsluice.icns ../icons/toolsluice-{16,32,128,256}.png >/dev/null
