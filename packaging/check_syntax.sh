#!/usr/bin/env bash
# Compiles the product as Windows and macOS would see it, and links nothing. Debian's own Qt headers take each
# system's branches. The files that only that system has also go through clang-tidy.
# Usage: check_syntax.sh WORK_FOLDER ZIG_PREFIX
set -euo pipefail
cd "$(dirname "${BASH_SOURCE[0]}")/.."

readonly work=$1 zig=$2
qt=/usr/include/$(c++ -dumpmachine)/qt6
readonly qt

rm -rf "$work"
mkdir -p "$work/include"
# /usr/include itself would bring in Linux's headers.
for name in nlohmann tl toml++ re2 boost qt6keychain sqlite3.h yaml.h zlib.h zconf.h; do
    ln -s "$(compgen -G "/usr/include/$name" || compgen -G "/usr/include/*/$name")" "$work/include/$name"
done
# What moc writes is the same on every system.
grep -rhoP '#include "\K\w+\.moc' app core gui tests/core | while read -r name; do : >"$work/include/$name"; done

common=(-std=c++20 -I. -isystem "$work/include" -isystem "$qt" -DTOOLSLUICE_VERSION='"0"' -DQT_NO_FOREACH
    -Wall -Wextra -Wno-missing-field-initializers)
for module in Core Network Gui Widgets HttpServer WebSockets Test; do
    common+=(-isystem "$qt/Qt$module")
done

windows=(-DNOMINMAX -DWIN32_LEAN_AND_MEAN -D_WIN32_WINNT=0x0A00 -DUNICODE)
mingw=$(dirname "$(x86_64-w64-mingw32-g++-posix -print-libgcc-file-name)")/include/c++

# zig knows how its libc++ was configured. Its availability marks check the oldest macOS.
echo >"$work/empty.cpp"
export ZIG_GLOBAL_CACHE_DIR=$work/zig ZIG_LOCAL_CACHE_DIR=$work/zig
mapfile -t macos < <("$zig/bin/zig" c++ -v -target aarch64-macos -c "$work/empty.cpp" -o "$work/empty.o" 2>&1 |
    grep -m 1 -e -cc1 | grep -oP -e '-(isystem|D) \S+' | tr -d ' ' | sed '/AVAILABILITY_ANNOTATIONS/s/0$/1/')
readonly mac_target=--target=arm64-apple-macos13.3

# unit NAME FIND_ARGUMENTS... joins the sources that `find` lists into one file, as the build does.
unit() {
    find "${@:2}" -name '*.cpp' -printf '#include "%p"\n' | sort >"$work/$1.cpp"
    echo "$work/$1.cpp"
}

# job COMMAND... prints it for xargs.
job() {
    printf '%q ' "$@"
    printf '\0'
}

jobs_of() {
    local -r system=$1 others=".*/($2)/.*"
    local -a compile tidy
    if [[ $system == windows ]]; then
        compile=(x86_64-w64-mingw32-g++-posix "${windows[@]}" -Wno-subobject-linkage)
        tidy=(--target=x86_64-w64-mingw32 "${windows[@]}" -isystem "$mingw" -isystem "$mingw/x86_64-w64-mingw32")
    else
        compile=("$zig/bin/zig" clang --driver-mode=g++ "$mac_target" -nostdinc "${macos[@]}"
            -DBOOST_ASIO_HAS_STD_INVOKE_RESULT)
        # clang-tidy is too old for zig's libc++.
        tidy=("$mac_target" -Xclang -fno-cxx-modules -nostdlibinc -isystem "$(echo /usr/lib/llvm-*/include/c++/v1)"
            -isystem "$zig/lib/zig/libc/include/any-macos-any")
    fi
    # The system's headers define macros such as `near`, so the folders that include them stay apart.
    local -r -a ours=(-regextype egrep ! -regex "$others")
    for file in "$(unit "$system-core" core app/cli "${ours[@]}" ! -regex 'core/(base|platform|http|web)/.*')" \
        "$(unit "$system-gui" gui app/desktop "${ours[@]}")" "$(unit "$system-web" core/web)" \
        "$(unit "$system-platform" core/base core/http core/platform app/keychain "${ours[@]}")"; do
        job "${compile[@]}" "${common[@]}" -fsyntax-only -Werror "$file"
    done
    job clang-tidy --quiet --config-file .clang-tidy --header-filter "/($3)/" \
        "$(unit "$system-own" app core gui tests/core tests/support -regextype egrep -regex ".*/($3)/.*")" \
        -- "${tidy[@]}" "${common[@]}"
}

{
    jobs_of windows 'posix|linux|macos' 'windows|non_linux'
    jobs_of macos 'linux|windows' macos
} | xargs -0 -n 1 -P "$(nproc)" bash -c 2>&1 | sed '/ warnings* generated\.$/d'
