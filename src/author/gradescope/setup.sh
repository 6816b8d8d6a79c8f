#!/bin/sh
# Gradescope runs this once, as root, when it builds the image.
set -eu
root=${AUTOGRADER_ROOT:-/autograder}

add_package() {
    apt-get update &&
        DEBIAN_FRONTEND=noninteractive apt-get install -y --no-install-recommends "$1" libc6-dev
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
for candidate in cc gcc-12 clang; do
    if is_fit $candidate || { [ $candidate != cc ] && add_package $candidate && is_fit $candidate; }; then
        compiler=$candidate
        break
    fi
done
if [ -z "$compiler" ]; then
    echo "c4grade needs gcc 12 or clang 8, or later. Choose a newer base image." >&2
    exit 1
fi
echo "$compiler" >"$root/source/compiler"

chmod -R u+x "$root/source/bin"
chmod 700 "$root/source"
"$root/source/bin/c4grade" --version
