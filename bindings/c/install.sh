#!/bin/sh
# Builds the C libraries, and installs them with the header and the pkg-config file.
set -eu

if [ $# -eq 0 ] || [ "${1#-}" != "$1" ]; then
    echo "usage: [PROFILE=dev] $0 PREFIX [OPTIONS FOR CARGO]" >&2
    exit 2
fi
prefix=$1
shift
here=$(cd "$(dirname "$0")" && pwd)
manifest=$here/Cargo.toml
log=$(mktemp)
trap 'rm -f "$log"' EXIT

# Cargo's messages say where the libraries are, and which system libraries the static one needs.
build() {
    cargo rustc --locked --manifest-path "$manifest" --lib --profile "${PROFILE:-release}" "$@" \
        -- --print native-static-libs
}
build "$@"
build "$@" --quiet --message-format json >"$log"
system_libraries=$(sed -n 's/.*"message":"native-static-libs: \([^"]*\)".*/\1/p' "$log")
archive=$(sed -n 's/.*"\([^"]*libmlyn\.a\)".*/\1/p' "$log")
shared=$(sed -nE 's/.*"([^"]*libmlyn\.(so|dylib))".*/\1/p' "$log")
version=$(cargo pkgid --locked --manifest-path "$manifest" | sed 's/.*[#@]//')

mkdir -p "$prefix/include" "$prefix/lib/pkgconfig"
install -m 644 "$here/include/mlyn.h" "$prefix/include"
install -m 644 "$archive" "$prefix/lib"
[ -z "$shared" ] || install -m 755 "$shared" "$prefix/lib"
sed -e "s|@VERSION@|$version|" -e "s|@SYSTEM_LIBRARIES@|$system_libraries|" \
    "$here/mlyn.pc.in" >"$prefix/lib/pkgconfig/mlyn.pc"
echo "installed mlyn $version in $prefix"
