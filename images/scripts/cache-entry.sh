# shellcheck shell=bash
# For the scripts that cache nvcc and its steps: runs a command, or replays its files and messages.

# ccache is only the store here. It takes the calling script for a compiler that turns a key into entry.tar.
if [[ $1 != /* ]]; then
  [[ -f packed.tar && " $* " != *' -E '* ]] && exec mv packed.tar entry.tar
  exit 1
fi

kit=${0%/*}
work=$kit/entry-$$-$RANDOM

# Fetches the entry, or stores packed.tar if that is there. The caller's `ask` runs ccache.
exchange() (
  # shellcheck source=/dev/null
  . "$kit/cache-settings.sh"
  unset OBJC_INCLUDE_PATH
  cd "$work" && ask 2>/dev/null
)

# The caller's `pack` adds the command's files to the messages in packed.tar, and its `restore` puts them back.
run_or_replay() {
  local status=0
  if ! { exchange && restore; }; then
    prepare
    { "$@" >"$work/.out" 2>"$work/.err"; } 2>/dev/null
    status=$?
    ((status == 0)) && pack "$@" && exchange
  fi
  [[ ! -s $work/.out ]] || cat "$work/.out"
  [[ ! -s $work/.err ]] || cat "$work/.err" >&2
  rm -rf "$work"
  # nvcc and make tell a crash from an error.
  ((status > 128 && status < 160)) && kill -n $((status - 128)) $$
  exit $status
}
