# shellcheck shell=bash
# Runs one command, and ends whatever it started when its shell exits or when Bridle closes this script's stdin.
# The kernel closes that pipe if Bridle dies, so the same path serves a timeout, a cancel and kill -9.
#
# Arguments: a grep for finding strays (or nothing), the call's id, then the program to which the line is appended.
# The line comes first on stdin, ended by a NUL, so that the locale Bridle runs in cannot garble it.
grep=$1 id=$2
shift 2
IFS= read -r -d '' line || exit 125
exec 3<&0 </dev/null 2>/dev/null

end_all() {
  kill -KILL -- "-$job"
  [ -n "$grep" ] || return
  # A process that left the group, as daemons do, still carries the call's id. It may be forking, so look again.
  for _ in 1 2 3 4 5; do
    strays=$("$grep" -lszxF "SUPERVISED_CALL=$id" /proc/[0-9]*/environ)
    [ -n "$strays" ] || return
    for stray in $strays; do kill -KILL "${stray//[!0-9]/}"; done
  done
}

set -m # The job gets a process group of its own.
SUPERVISED_CALL=$id "$@" "$line" 2>&1 3<&- &
job=$!
set +m
exec >/dev/null

{
  read -r _ <&3
  end_all
} &
watcher=$!

wait "$job"
status=$?
end_all
kill -KILL "$watcher"
wait "$watcher"
exit "$status"
