# shellcheck shell=bash
# What setup.sh and run_autograder share. Each sets $root, the folder that holds source/.

grader=$root/source/mutagrade
suite=$root/source/suite
saved_path=$root/source/path
export MUTAGRADE_CACHE=$root/source/cache
chmod u+x "$grader"
# It could lead a copy of a toolchain back to the original.
unset LD_LIBRARY_PATH

# The platform may lack Landlock. So under root, submissions run as nobody, to whom these are closed.
if [ "$(id -u)" = 0 ]; then
    export MUTAGRADE_RUN_AS=65534
    for secret in "$root"/{source,submission,results,*.zip,*.json}; do
        [ -e "$secret" ] || continue
        chown 0:0 "$secret"
        chmod go-rwx "$secret"
    done
    # Only because that user stands in for Landlock. It is refused where seccomp is missing.
    options=(--suite "$suite" --allow-weak-sandbox)
    # setpriv keeps root's rights until it has started a program, so that program is env.
    as_student() { (cd / && setpriv --reuid 65534 --regid 65534 --clear-groups env "$@"); }
else
    options=(--suite "$suite")
    as_student() { "$@"; }
fi

# The folders of a PATH that submissions can reach. A toolchain elsewhere is of no use.
reachable() {
    local folder folders program kept=
    IFS=: read -ra folders <<<"$1"
    for folder in "${folders[@]}"; do
        as_student test -x "$folder" || continue
        # An open folder, such as a virtual environment's, may link to a program in a closed one.
        for program in "$folder"/{gcc,g++,python3,rustc}; do
            [ ! -e "$program" ] || as_student test -x "$program" || continue 2
        done
        kept=${kept:+$kept:}$folder
    done
    echo "$kept"
}

# Compilers work there.
as_student test -x "${TMPDIR:-/tmp}" || export TMPDIR=/tmp
