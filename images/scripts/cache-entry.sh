# shellcheck shell=bash
# For the programs that ccache cannot cache by itself: runs a command, or replays its files and messages.
# The scripts that use this start bash with -p, so that a build's exported SHELLOPTS and functions do not reach them.

# ccache is only the store here. It takes the calling script for a compiler that turns a key into entry.tar.
if [[ $1 != /* ]]; then
  [[ -f packed.tar && " $* " != *' -E '* ]] && exec mv packed.tar entry.tar
  exit 1
fi

shopt -s extglob nullglob
kit=${0%/*}
work=$kit/entry-$$-$RANDOM
said=.compatrix-said
inputs='' outputs=()

# Fails for a name that the list cannot hold.
add_input() {
  [[ $PWD$1 != *:* ]] || return
  if [[ $1 == /* ]]; then inputs+=:$1; else inputs+=:$PWD/$1; fi
}

# A script may replace these. By default the key is $work/key.i and the inputs, and $outputs is known beforehand.
ask() { CCACHE_NODIRECT=1 CCACHE_EXTRAFILES=${inputs#:} exec "$CCACHE" "$0" -c key.i -o entry.tar; }
before_run() { :; }
may_store() { :; }

# Fetches the entry, or stores packed.tar if that is there.
exchange() (
  # shellcheck source=/dev/null
  . "$kit/cache-settings.sh"
  unset OBJC_INCLUDE_PATH
  cd "$work" && ask 2>/dev/null
)

# tar would make a missing folder, and replace a device, where the command would not.
outputs_are_plain() {
  local file
  for file in "${outputs[@]}"; do
    [[ ($file != */* || -w ${file%/*}/.) && (-f $file || ! -e $file) && ! -L $file ]] || return
  done
}

# Each file takes its place in one step, since another job may be reading an equal one.
restore() {
  local files file renamed="s|$|.$$.tmp|;s|^\($said-.\).*|$work/\1|"
  files=$(tar -x -v -m -P -f "$work/entry.tar" --quoting-style=literal --transform "$renamed") || return
  while IFS= read -r file; do
    [[ $file == "$said"-? ]] || mv -fT -- "$file.$$.tmp" "$file" || return
  done <<<"$files"
}

run_or_replay() {
  local status=0
  outputs_are_plain || { rm -rf "$work" && exec "$@"; }
  if ! { exchange && restore 2>/dev/null; }; then
    before_run
    { "$@" >"$work/$said-1" 2>"$work/$said-2"; } 2>/dev/null
    status=$?
    ((status == 0)) && may_store "$@" &&
      tar -c -P -f "$work/packed.tar" -C "$work" "$said"-{1,2} -C "$PWD" -- "${outputs[@]}" 2>/dev/null && exchange
  fi
  [[ ! -s $work/$said-1 ]] || cat "$work/$said-1"
  [[ ! -s $work/$said-2 ]] || cat "$work/$said-2" >&2
  rm -rf "$work"
  # nvcc and make tell a crash from an error.
  ((status > 128 && status < 160)) && kill -n $((status - 128)) $$
  exit $status
}
