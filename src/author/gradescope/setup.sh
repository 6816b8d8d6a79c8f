#!/bin/sh
# Gradescope runs this once, as root, when it builds the image.
set -eu
root=${AUTOGRADER_ROOT:-/autograder}

if ! printf '#include <stdio.h>\n' | cc -E - >/dev/null 2>&1; then
    apt-get update
    DEBIAN_FRONTEND=noninteractive apt-get install -y --no-install-recommends gcc libc6-dev
fi
chmod -R u+x "$root/source/bin"
chmod 700 "$root/source"
"$root/source/bin/c4grade" --version
