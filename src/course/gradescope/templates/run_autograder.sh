#!/usr/bin/env bash
# Written by mutagrade. Grades submission/, and leaves results/results.json whatever happens.
set -euo pipefail

# Just under the platform's default of 10 minutes. Raise the two together.
seconds=570

root=$(cd "$(dirname "$0")" && pwd)
[ -d "$root/source" ] || root=$(dirname "$root")
[ -d "$root/source" ] || root=/autograder
results=$root/results/results.json
mkdir -p "$root/results"

not_graded() {
    printf '{"score": 0, "output": "%s", "output_format": "text", "stdout_visibility": "hidden"}\n' \
        "GRADER ERROR: $1 Nothing was graded, and this score is not your grade. Tell your instructor." \
        >"$results.draft"
    mv -f "$results.draft" "$results"
}
not_graded "the autograder stopped before it had a result, which is not your fault."

. "$root/source/common.sh"
if [ -f "$saved_path" ]; then PATH=$(<"$saved_path"); else PATH=$(reachable "$PATH"); fi

work=$(mktemp -d "$root/source/run.XXXXXX")
trap 'rm -rf "$work"' EXIT
mkdir "$work/class"
# Links stay links, and the grader follows none. Named as Moodle would name it, the folder is one
# person's work even if its subfolders look like a class.
cp -RP "$root/submission/." "$work/class/student_1_assignsubmission_file"

# With one case, a file of any name is for it.
cases=("$suite"/contracts/*)
grading=()
if ((${#cases[@]} == 1)); then grading+=("--case=${cases[0]##*/}"); fi
if [ -f "$root/source/explain.txt" ]; then grading+=(--explain); fi

# A shard's folder keeps the first failed fixtures, which the records do not.
status=0
timeout --kill-after 5 "$seconds" \
    "$grader" "${options[@]}" grade "$work/class" --out "$work/out" --jobs 1 --shard 1/1 \
    "${grading[@]}" || status=$?
if ((status == 124)); then
    not_graded "grading took over $seconds seconds. Very slow code can cause that."
elif [ -f "$work/out/results.jsonl" ]; then
    # The log is for the instructor, and an appeal needs the records.
    cat "$work/out/results.jsonl"
    "$grader" --suite "$suite" gradescope-results "$work/out/results.jsonl" >"$results.draft"
    mv -f "$results.draft" "$results"
fi
