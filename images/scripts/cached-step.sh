#!/bin/bash
# Runs one of nvcc's own steps, the program $1, through the compile cache. These steps read only preprocessed text and
# write only into $NVCC_KEPT, so nvcc itself and the host's preprocessor, which may refuse a compiler, always run.

# ccache is only the store here. It takes this script for a compiler that turns key.i into entry.tar.
[[ $1 == /* ]] || exec cp packed.tar entry.tar

# With these options a step reads or writes other files, and so it does when its output is nvcc's own.
untracked=' --?(list|xref|error_output|[a-z_]*pch|[a-z-]*time-trace|options-file|optf|show-src|src-in-ptx)'
[[ -d $NVCC_KEPT && ! "$*" =~ $untracked && ("$*" != *' -o '* || "$*" == *" -o $NVCC_KEPT/"*) ]] || exec "$@"

kit=${0%/*}
work=$kit/step-$$-$RANDOM
mkdir "$work" || exec "$@"

# Fetches the entry, or stores packed.tar if that is there.
exchange() (
  # shellcheck source=/dev/null
  . "$kit/cache-settings.sh"
  cd "$work" && CCACHE_NODIRECT=1 CCACHE_NAMESPACE+=$TOOLKITS exec "$CCACHE" "$0" -c key.i -o entry.tar 2>/dev/null
)

kept_files() {
  find "$NVCC_KEPT" -type f -printf '%C@ %s %p\n' | sort
}

# Fails if a file has changed that the step was not told to write, as when nvcc runs several steps at once.
pack() {
  local file written=()
  while read -r _ _ file; do
    [[ " $* " == *" $file "* ]] || return
    written+=("${file##*/}")
  done < <(kept_files | comm -13 "$work/before" -)
  ((${#written[@]})) && tar -c -f "$work/packed.tar" -C "$work" .out .err -C "$NVCC_KEPT" -- "${written[@]}"
}

inputs=()
for word in "${@:2}"; do
  [[ -f ${word#-*=} ]] && inputs+=("${word#-*=}")
done
{
  printf '%s\0' "$PWD" "$@" "$LC_ALL" "$SOURCE_DATE_EPOCH" "$LD_PRELOAD"
  declare -p "${!NV@}" "${!CUDA@}" "${!PTX@}" "${!LLVM@}" "${!EDG@}"
  sha256sum -- "${inputs[@]}" </dev/null
} | sha256sum >"$work/key.i"

status=0
if ! { exchange && tar -x -f "$work/entry.tar" -C "$NVCC_KEPT" --transform "s|^\.\(out\|err\)$|$work/&|" -P; }; then
  kept_files >"$work/before"
  { "$@" >"$work/.out" 2>"$work/.err"; } 2>/dev/null
  status=$?
  ((status == 0)) && pack "$@" && exchange
fi
cat "$work/.out"
cat "$work/.err" >&2
rm -rf "$work"
# nvcc tells a crash from an error.
((status > 128 && status < 160)) && kill -n $((status - 128)) $$
exit $status
