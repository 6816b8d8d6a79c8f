#!/bin/sh
# Gradescope runs this, as root, for each submission.
set -eu
root=${AUTOGRADER_ROOT:-/autograder}
c4grade=$root/source/bin/c4grade
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

# Where there is no Landlock, these modes and the user `nobody` are what keep a student's program
# from the cases and the results.
mkdir -p "$root/results" "$work/class"
chmod 700 "$root/source" "$root/results" "$work"
cp -RP "$root/submission" "$work/class/student"
user=
[ "$(id -u)" != 0 ] || user=--run-as=nobody

# If this fails there is no results.json, so Gradescope reports the failure and gives no score.
cd "$work"
# One job, since the container sees all of its host's cores, and has half of one and 768 MB.
"$c4grade" grade class --layout folders --cases "$root/source/cases" --jobs 1 \
    --cc "$(cat "$root/source/compiler")" --allow-unconfined ${user:+"$user"} >&2
"$c4grade" export gradescope-results --visibility @VISIBILITY@ >results.json
mv results.json "$root/results/results.json"
