#!/usr/bin/env bash
# Runs named checks side by side. A check is a command, which runs in an empty folder under $work, and whose output
# is shown only if it fails. Source this file after setting $work, and $pattern to pick checks by name.

: "${work:?}" "${pattern?}"
checks=0

start() {
    local name=$1 folder=$work/checks/$((++checks)) began=$SECONDS
    shift
    mkdir -p "$folder/here"
    {
        # A command in a condition would run with `set -e` off.
        set +e
        (set -ex && cd "$folder/here" && "$@") >"$folder/log" 2>&1
        local status=$?
        if ((status == 0)); then
            echo "ok   $name ($((SECONDS - began)) s)"
            touch "$folder/passed"
        else
            printf 'FAIL %s\n%s\n' "$name" "$(tail -n 60 "$folder/log")"
        fi
        rm -rf "$folder/here"
    } &
}

# check NAME COMMAND...: starts the command once a core is free.
check() {
    [[ $1 =~ $pattern ]] || return 0
    while (($(jobs -pr | wc -l) >= $(nproc))); do wait -n || true; done
    start "$@"
}

# require NAME COMMAND...: a check that all later ones depend on.
require() {
    start "$@"
    wait $!
    [[ -e $work/checks/$checks/passed ]] || summarize
}

# Waits for all checks, and fails if any did.
summarize() {
    local passed
    wait
    passed=$(find "$work/checks" -name passed | wc -l)
    echo "$passed passed, $((checks - passed)) failed"
    ((passed == checks))
}
