#!/usr/bin/env bash
# Written by mutagrade. Installs the toolchains that are missing, and verifies the suite with them.
set -euo pipefail

root=$(cd "$(dirname "$0")" && pwd)
[ -d "$root/source" ] || root=$(dirname "$root")
[ -d "$root/source" ] || root=/autograder
. "$root/source/common.sh"
"$grader" --version

any_rust=$(cd / && rustc --print sysroot 2>/dev/null) || any_rust=
PATH=$(reachable "$PATH")
has() { as_student "$1" --version >/dev/null 2>&1; }

# A folder for a toolchain, outside source/ so that submissions can reach it.
open_folder() {
    local folder=$root/toolchain
    as_student test -x "$root" || folder=$(mktemp -d)
    install -d -m 755 "$folder" "$folder/bin"
    echo "$folder"
}

# rustup keeps Rust in root's home, which is closed to other users.
if [ -n "$any_rust" ] && ! has rustc; then
    if ! as_student test -x "$any_rust/bin/rustc"; then
        copy=$(open_folder)
        cp -R --reflink=auto "$any_rust/bin/rustc" "$copy/bin/"
        cp -R --reflink=auto "$any_rust/lib" "$copy/"
        chmod -R a+rX,go-w "$copy"
        any_rust=$copy
    fi
    PATH=$any_rust/bin:$PATH
fi

missing=()
for program in gcc g++ python3 rustc; do
    has "$program" || missing+=("$program")
done
if ((${#missing[@]})) && [ "$(id -u)" != 0 ]; then
    echo "warning: only root can install ${missing[*]}; code that needs one cannot be graded" >&2
elif ((${#missing[@]})); then
    apt-get update
    # Ubuntu's plain rustc is old, and later ones have their version in their name.
    rust=$(apt-cache pkgnames rustc- | grep -Ex 'rustc-1\.[0-9]+' | sort -V | tail -n 1) || rust=rustc
    DEBIAN_FRONTEND=noninteractive apt-get install -y --no-install-recommends \
        libc6-dev "${missing[@]/#rustc/$rust}"
    if ! has rustc; then
        links=$(open_folder)/bin
        ln -sf "$(command -v "$rust")" "$links/rustc"
        PATH=$links:$PATH
    fi
fi
echo "$PATH" >"$saved_path"

"$grader" "${options[@]}" doctor
# This fills the cache, so that no student waits for the references.
"$grader" "${options[@]}" verify
# The cache goes by the protections, and the machine that grades may have fewer than this one.
if [ -n "${MUTAGRADE_RUN_AS:-}" ]; then
    MUTAGRADE_LANDLOCK_ABI=0 "$grader" "${options[@]}" verify >/dev/null
fi
