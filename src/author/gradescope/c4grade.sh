#!/bin/sh
# Runs c4grade with the C library that it was built against, which may be newer than this system's.
here=$(dirname "$0")
export C4GRADE_SELF="$0"
exec "$here/loader" --library-path "$here" "$here/program" "$@"
