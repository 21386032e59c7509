# What the steps share. Each is run from the repository's root, and begins by sourcing this.
set -eu

# Every program that was written against this release must keep working.
release=fc3fd2837d1c20e1394df3798747fd537be65a86
CARGO_TARGET_DIR=$(realpath -m "${CARGO_TARGET_DIR:-target}")
export CARGO_TARGET_DIR
built=$CARGO_TARGET_DIR/debug
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
export PYTHONPYCACHEPREFIX="$CARGO_TARGET_DIR/ci/bytecode"

fail() {
    echo "$*" >&2
    exit 1
}

as_root() {
    if [ "$(id -u)" = 0 ]; then "$@"; else sudo "$@"; fi
}

apt_install() {
    as_root apt-get update -qq
    as_root env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends "$@" >/dev/null
}

# Sets $mlyn. `--test` gives the dependencies the features that `cargo test` does, so nothing is built twice.
build_mlyn() {
    [ -n "${MLYN:-}" ] || cargo build --quiet --locked --bin mlyn --test mlyn
    mlyn=${MLYN:-$built/mlyn}
}

# Puts the Python tools on the PATH. One environment serves every step.
python_tools() {
    tools=$CARGO_TARGET_DIR/ci/python
    wanted=$(cat .ci/requirements.txt tools/cluster/requirements.txt)
    if [ "$(cat "$tools/installed" 2>/dev/null)" != "$wanted" ]; then
        python3 -m venv --clear "$tools"
        "$tools/bin/pip" install --quiet --disable-pip-version-check --no-compile \
            -r .ci/requirements.txt -r tools/cluster/requirements.txt
        echo "$wanted" >"$tools/installed"
    fi
    export PATH="$tools/bin:$PATH"
}

# Installs Chromium, and the npm packages of tests/browser.
browser_tools() {
    [ -n "${CHROMIUM:-}" ] || command -v chromium >/dev/null || apt_install chromium fonts-dejavu-core
    [ tests/browser/node_modules/.package-lock.json -nt tests/browser/package-lock.json ] ||
        npm --prefix tests/browser ci --no-audit --no-fund --silent
}

# Writes these files of the release, or all of them, under $work/release.
unpack_release() {
    git cat-file -e "$release^{commit}" 2>/dev/null || git fetch --quiet --unshallow 2>/dev/null || true
    if ! git cat-file -e "$release^{commit}" 2>/dev/null; then
        echo "WARNING: this copy has no history, so NOTHING IS COMPARED with the release, $release" >&2
        release=HEAD
    fi
    git archive --prefix release/ --output "$work/release.tar" "$release" "$@"
    tar -xf "$work/release.tar" -C "$work"
}
