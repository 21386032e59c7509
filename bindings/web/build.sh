#!/bin/sh
# Writes the npm package to OUT/package, and the explorer as static files to OUT/site.
# Any further arguments go to `cargo build`. OUT/site/db and OUT/site/settings.json are left alone.
set -eu

fail() {
    echo "error: $*" >&2
    exit 2
}

case ${1:--} in
-*) fail "usage: $0 OUT [CARGO OPTIONS]" ;;
esac
target=wasm32-unknown-unknown
command -v cargo >/dev/null || fail "there is no cargo on the PATH; install Rust from https://rustup.rs"
[ -d "$("${RUSTC:-rustc}" --print target-libdir --target $target)" ] ||
    fail "this Rust cannot build for WebAssembly; run: rustup target add $target"

here=$(CDPATH='' cd "$(dirname "$0")" && pwd -P)
root=$(dirname "$(dirname "$here")")
mkdir -p "$1"
out=$(CDPATH='' cd "$1" && pwd -P)
shift
package=$out/package
site=$out/site
# They are replaced whole, so they must be from an earlier run.
[ ! -e "$package" ] || [ -e "$package/mlyn.wasm" ] || fail "$package is in the way; choose another OUT"
[ ! -e "$site/internal" ] || [ -e "$site/internal/files.txt" ] || fail "$site/internal is in the way; choose another OUT"
[ ! -e "$site/package" ] || [ -e "$site/package/mlyn.wasm" ] || fail "$site/package is in the way; choose another OUT"

built=${CARGO_TARGET_DIR:-$root/target}
cargo build --locked --manifest-path "$here/Cargo.toml" --target-dir "$built" --target $target --profile web \
    --config "target.$target.rustflags=['-Ctarget-feature=+simd128']" "$@"

rm -rf "$package" "$site/internal" "$site/package"
mkdir -p "$package/books" "$site/internal"
cp "$built/$target/web/mlyn_web.wasm" "$package/mlyn.wasm"
cp "$here"/package/* "$root/LICENSE" "$package"
cp "$root/docs/javascript.md" "$package/README.md"
cp "$root"/data/books/*.book "$package/books"
# Each URL is spelt out, so that a bundler copies its file.
{
    echo "export const BOOKS = {"
    for book in "$package"/books/*; do
        echo "  \"${book##*/}\": new URL(\"./books/${book##*/}\", import.meta.url),"
    done
    echo "};"
} >"$package/books.js"

# The served page, with another transport.js.
cp "$root"/src/explorer/page/* "$site/internal"
cp "$here"/site/* "$site/internal"
cp -R "$package" "$site/package"
cd "$site"
mv internal/service-worker.js .
[ -e settings.json ] || cp internal/settings.json .
sed -e '/<meta charset/r internal/policy.html' -e '/internal\/main.js/r internal/offline.html' internal/index.html >index.html
rm internal/*.html internal/settings.json package/*.ts package/README.md package/package.json package/disk.js
ls -d index.html settings.json internal/* package/*.* >files.txt
mv files.txt internal

echo "The npm package is in $package, and the site in $site. The site reads its tables from $site/db."
