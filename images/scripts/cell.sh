# shellcheck shell=bash
# Supervises one build or one test. job.sh sets the names in capitals.

CGROUP=/sys/fs/cgroup

# Sets $counter to a field of the first of these cgroup files that has it (version 2, then version 1), without forking.
read_counter() {
  local wanted=$1 file name value
  for file in "${@:2}"; do
    [[ -r $CGROUP/$file ]] || continue
    while read -r name value; do
      [[ $name == "$wanted" || -z $value ]] && counter=${value:-$name} && return
    done <"$CGROUP/$file"
  done
  counter=0
}

on_tick() {
  read_counter max pids.events pids/pids.events
  ((counter == 0)) || emit process-limit
}

# Runs a script of the kit in the cell's environment, and ends whatever it leaves behind.
in_cell() {
  watch_worker
  (
    # When memory runs out, the kernel should kill the user's processes and leave us to report it.
    echo 1000 2>/dev/null >/proc/self/oom_score_adj
    exec bash -e -o pipefail "$KIT/enter.sh" "$@"
  ) </dev/null &
  wait $! 2>/dev/null
  local status=$?
  kill -KILL -1 2>/dev/null
  on_tick
  return $status
}

report_failure() {
  read_counter oom_kill memory.events memory/memory.oom_control
  local kills=$counter
  # Whether it was the cell's own limit that ran out, and not the machine. Version 1 tells only the peak.
  read_counter peak memory/memory.max_usage_in_bytes
  local peak=$counter
  read_counter oom memory.events
  emit memory "$kills" "$counter" "$peak"
  emit disk "$(stat -f -c '%a %S' .)"
}

# Hands over what a helper script left in a folder of the kit, a file at a time.
emit_files() {
  local file text
  for file in "$KIT/$1"/*; do
    IFS= read -r -d '' -n "$REPORT_BYTES" text <"$file"
    emit "$1" "${file##*/}" "$text"
  done
}

finish() {
  [[ -f $KIT/cache.log ]] && emit compile-cache "$(grep -c '_cache_hit$' "$KIT/cache.log")" "$(grep -c '^cache_miss$' "$KIT/cache.log")"
  emit finished
  exit 0
}

step() {
  emit begin "$1"
  in_cell "$2"
  local status=$?
  emit end "$1" $status
  ((status == 0)) || report_failure
  return $status
}

shopt -s nullglob globstar
failed=''
for prefix in "${INSTALLED[@]}"; do
  [[ -f $prefix/.ready ]] || absent+=("$prefix")
done
((${#absent[@]} == 0)) || { emit not-installed "${absent[@]}" && exit 0; }
mkdir -p /tmp/home "$KIT"/{probe,loaded} "$WORK" && cd "$WORK" || exit
# As the engine unmounts a container, it writes all files to disk, only to delete them.
trap 'rm -rf --one-file-system "$WORK" "$KIT" 2>/dev/null' EXIT
# shellcheck source=images/scripts/output.sh
. "$KIT/output.sh"
# shellcheck source=images/scripts/direct-mode.sh
. "$KIT/direct-mode.sh"
prepare_files
emit ready
# A shell or an image needs only the container.
[[ -z $HOLD ]] || { read -r _; exit 0; }
[[ $KIND == build && $COLLECT ]] && list_files . >"$KIT/before"

step setup "$KIT/probe.sh" || finish
emit_files probe
emit probed
begin_direct_mode
for name in "${STEPS[@]}"; do
  step "$name" "$KIT/steps/$name.sh" || { failed=1 && break; }
done
end_direct_mode || { emit stale-objects && finish; }

if [[ $KIND == test ]]; then
  IFS=
  for report in $JUNIT; do
    [[ -f $report && $report -nt $KIT/probe ]] && emit junit "$report" "$(head -c "$REPORT_BYTES" -- "$report")"
  done
  finish
fi

[[ -z $failed ]] || finish
find_artifacts || finish
if ((${#artifacts[@]})); then
  printf '%s\0' "${artifacts[@]}" >"$KIT/artifacts"
  step load "$KIT/load.sh" || finish
  emit_files loaded
fi
[[ $COLLECT ]] || finish
(finish)
send_output
