#!/usr/bin/env bash
# Builds the libraries for Windows from Debian's source packages, into FOLDER/prefix. What is there already is kept.
# Usage: libraries.sh FOLDER LIBRARY...
set -euo pipefail

here=$(cd "$(dirname "${BASH_SOURCE[0]}")" && pwd)
readonly here work=$1/sources prefix=$1/prefix
readonly cc=x86_64-w64-mingw32-gcc-posix cxx=x86_64-w64-mingw32-g++-posix

# Debian takes the sources of the first two out of its tarball. The product uses none of these.
readonly -a unused_qt_features=(
    sql tabletevent dbus xml concurrent printsupport opengl opengl_dynamic dynamicgl vulkan icu glib zstd brotli openssl
    gssapi jpeg gif freetype fontconfig direct2d direct2d1_1 directwrite3 textodfwriter textmarkdownwriter pdf
    graphicsview mdiarea wizard calendarwidget datetimeedit dockwidget colordialog fontdialog fontcombobox columnview
    lcdnumber dial splashscreen undoview datawidgetmapper commandlinkbutton toolbox movie dnslookup networkdiskcache
    dtls sctp networklistmanager tuiotouch vnc androiddeployqt qmake concatenatetablesproxymodel transposeproxymodel
    islamiccivilcalendar jalalicalendar pkg_config
)

# Reads the machine's own list of archives as source archives, and leaves its apt state alone.
private_apt() {
    apt-get -qq -o Dir::Etc::SourceList=/dev/null -o Dir::Etc::SourceParts="$work/apt/parts" -o APT::Sandbox::User=root \
        -o Dir::State::Lists="$work/apt/lists" -o Dir::Cache="$work/apt/cache" "$@"
}

list_sources() {
    mkdir -p "$work"/apt/{parts,lists/partial,cache}
    # The placeholders are apt's.
    # shellcheck disable=SC2016
    apt-get indextargets --format 'deb-src $(REPO_URI) $(RELEASE) $(COMPONENT)' 'Created-By: Packages' \
        'Origin: Debian' 'Component: main' | sort -u >"$work/apt/parts/debian.list"
    private_apt update
}

# Unpacks a source package with Debian's patches, some of which fix vulnerabilities, and enters it.
enter_source() {
    [[ -d $work/apt ]] || list_sources
    rm -rf "${work:?}/$1"
    mkdir "$work/$1"
    cd "$work/$1"
    if ! private_apt source --download-only "$1"; then
        echo "Debian's source package $1 could not be fetched. The build for Windows needs it." >&2
        exit 2
    fi
    dpkg-source --extract --no-check ./*.dsc source >/dev/null 2>&1
    cd source
}

# describe NAME VERSION FLAGS writes the file by which pkg-config finds a library.
describe() {
    printf 'Name: %s\nDescription: %s\nVersion: %s\nCflags: -I%s\nLibs: -L%s %s\n' \
        "$1" "$1" "$2" "$prefix/include" "$prefix/lib" "$3" >"$prefix/lib/pkgconfig/$1.pc"
}

archive() {
    x86_64-w64-mingw32-ar rcs "$prefix/lib/lib$1.a" ./*.o
}

build_qt() {
    enter_source qt6-base
    local -a features=("${unused_qt_features[@]/#/-DFEATURE_}")
    # -O1 builds in little more time than no optimisation does.
    cmake -S . -B ../build -G Ninja --log-level=WARNING --toolchain "$here/toolchain.cmake" \
        -DCMAKE_INSTALL_PREFIX="$prefix" -DCMAKE_BUILD_TYPE=None -DCMAKE_C_FLAGS=-O1 -DCMAKE_CXX_FLAGS=-O1 \
        -DQT_HOST_PATH=/usr -DQT_HOST_PATH_CMAKE_DIR="/usr/lib/$(c++ -dumpmachine)/cmake" \
        -DBUILD_SHARED_LIBS=ON -DBUILD_WITH_PCH=ON -DQT_BUILD_EXAMPLES=OFF -DQT_BUILD_TESTS=OFF \
        -DINPUT_opengl=no -DFEATURE_system_zlib=OFF "${features[@]/%/=OFF}" >../configure.log
    ninja -C ../build -j "$(nproc)"
    cmake --install ../build --strip >/dev/null
}

build_re2() {
    enter_source re2
    # Debian leaves out the generated tables.
    (cd re2 && python3 make_unicode_casefold.py >unicode_casefold.cc &&
        python3 make_unicode_groups.py >unicode_groups.cc && perl make_perl_groups.pl >perl_groups.cc)
    $cxx -O2 -DNDEBUG -DNOMINMAX -I. -c re2/*.cc util/rune.cc util/strutil.cc
    archive re2
    install -D -t "$prefix/include/re2" re2/{filtered_re2,re2,set,stringpiece}.h
    describe re2 0 -lre2
}

build_sqlite() {
    enter_source sqlite3
    mkdir ../build
    cd ../build
    (../source/configure --disable-tcl && make sqlite3.c) >make.log
    $cc -O2 -w -c sqlite3.c
    archive sqlite3
    install -t "$prefix/include" sqlite3.h
}

build_yaml() {
    enter_source libyaml
    cmake -S . -B ../build -G Ninja --log-level=WARNING --toolchain "$here/toolchain.cmake" -DBUILD_TESTING=OFF \
        -DCMAKE_BUILD_TYPE=Release >/dev/null
    ninja -C ../build --quiet
    install -t "$prefix/lib" ../build/libyaml.a
    install -t "$prefix/include" include/yaml.h
    describe yaml-0.1 0 -lyaml
    sed -i '/^Cflags/s/$/ -DYAML_DECLARE_STATIC/' "$prefix/lib/pkgconfig/yaml-0.1.pc"
}

# These are only headers, so the machine's own copies serve. /usr/include itself would bring in Linux's.
build_headers() {
    local name
    for name in nlohmann tl toml++ boost; do
        ln -sfn "/usr/include/$name" "$prefix/include/$name"
    done
    mkdir -p "$prefix/share/cmake"
    cp -r /usr/share/cmake/{nlohmann_json,tl-expected} "$prefix/share/cmake"
    describe tomlplusplus 0 ""
}

mkdir -p "$work" "$prefix"/{built,include,lib/pkgconfig}
for library in "${@:2}"; do
    if [[ ! -e $prefix/built/$library ]]; then
        echo "Building $library for Windows." >&2
        "build_$library"
        touch "$prefix/built/$library"
    fi
done
rm -rf "$work"
