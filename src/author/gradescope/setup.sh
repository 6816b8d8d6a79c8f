#!/bin/sh
# Gradescope runs this once, as root, when it builds the image.
set -eu
root=${AUTOGRADER_ROOT:-/autograder}

add_package() {
    if command -v apt-get >/dev/null; then
        apt-get update &&
            DEBIAN_FRONTEND=noninteractive apt-get install -y --no-install-recommends "$1" libc6-dev
    else
        dnf install -y "$1" glibc-devel
    fi
}

compiles() {
    printf '#include <stdio.h>\n' | "$@" -fsyntax-only -x c - >/dev/null 2>&1
}

# Marks match those on the course's own machines only if unset variables start at 0.
is_fit() {
    compiles "$1" -ftrivial-auto-var-init=zero || compiles "$1" -ftrivial-auto-var-init=zero \
        -enable-trivial-auto-var-init-zero-knowing-it-will-be-removed-from-clang
}

compiles cc || add_package gcc
compiler=
candidates="@COMPILERS@"
for candidate in $candidates; do
    if is_fit "$candidate" || { [ "$candidate" != cc ] && add_package "$candidate" && is_fit "$candidate"; }; then
        compiler=$candidate
        break
    fi
done
if [ -z "$compiler" ]; then
    echo "c4grade needs one of $candidates, from gcc 12 or clang 8 on. Choose a newer base image." >&2
    exit 1
fi
echo "$compiler" >"$root/source/compiler"

tools="@TOOLS@"
for tool in $tools; do
    command -v "$tool" >/dev/null || add_package "$tool"
done

chmod -R u+x "$root/source/bin"
chmod 700 "$root/source"
"$root/source/bin/c4grade" --version
