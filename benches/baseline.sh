#!/bin/sh
# The usual do-it-yourself grader, for one student: baseline.sh CASES STUDENT_FOLDER
# It confines nothing and writes no report.
work=$(mktemp -d)
cd "$work" || exit
gcc -std=gnu17 -O0 -Wall -o connect "$2/connect.c" -lm
passed=0
for input in "$1"/*.txt; do
    cp "$input" connect1.txt
    timeout 1 ./connect >output </dev/null
    diff -q output "${input%.txt}.ans" >/dev/null && passed=$((passed + 1))
done
echo "$2 $passed"
rm -r "$work"
