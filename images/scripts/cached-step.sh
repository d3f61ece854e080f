#!/bin/bash -p
# Runs one of nvcc's own steps, the program $1, through the compile cache. These steps read only preprocessed text and
# write only into $NVCC_KEPT.
# shellcheck source=images/scripts/cache-entry.sh
. "${0%/*}/cache-entry.sh"

# With these options a step reads or writes other files, and so it does when its output is nvcc's own.
untracked=' --?(list|xref|error_output|[a-z_]*pch|[a-z-]*time-trace|options-file|optf|show-src|src-in-ptx)'
[[ -d $NVCC_KEPT && ! "$*" =~ $untracked && ("$*" != *' -o '* || "$*" == *" -o $NVCC_KEPT/"*) ]] || exec "$@"

kept_files() {
  find "$NVCC_KEPT" -type f -printf '%C@ %s %p\n'
}

before_run() {
  kept_files >"$work/before"
}

# Fails if a file has changed that the step was not told to write, as when nvcc runs several steps at once.
may_store() {
  local file
  while read -r _ _ file; do
    [[ " $* " == *" $file "* ]] || return
    outputs+=("$file")
  done < <(kept_files | grep -vxFf "$work/before")
  ((${#outputs[@]}))
}

for word in "${@:2}"; do
  [[ ! -f ${word#-*=} ]] || add_input "${word#-*=}" || exec "$@"
done
add_input "$kit/toolkits"
mkdir "$work" || exec "$@"
{
  printf '%q ' "$PWD" "$@" "$LC_ALL" "$SOURCE_DATE_EPOCH" "$LD_PRELOAD"
  declare -p "${!NV@}" "${!CUDA@}" "${!PTX@}" "${!LLVM@}" "${!EDG@}"
} >"$work/key.i"
run_or_replay "$@"
