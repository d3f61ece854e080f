# shellcheck shell=bash
# The first process of every container that compatrix starts.
#
# Standard input brings a secret mark, then tar archives, each after a line "SIZE FOLDER", then an empty line.
# In place of SIZE and the bytes, a line may name a volume that holds the archive.
# Standard output is the log. Events lie within it, each starting with the mark, which no other process is told.
exec 2>&1
umask 022
KIT=/tmp/compatrix
read -r mark

emit() {
  local IFS=$'\x1f'
  printf '%s%s\0' "$mark" "$*"
}

absent=()
while IFS=' ' read -r from folder && [[ $from ]]; do
  mkdir -p -- "$folder" || exit
  unpack=(tar -x -i --no-same-owner -C "$folder")
  if [[ $from != /* ]]; then
    head -c "$from" | "${unpack[@]}" || exit
  elif [[ -f $from/.ready ]]; then
    "${unpack[@]}" --blocking-factor=512 -f "$from/archive.tar" || exit
  else
    absent+=("$from")
  fi
done

# Runs once a second in the background. A script may replace it.
on_tick() { :; }

# The worker holds standard input open, so a container ends with its worker however that ends.
watch_worker() {
  (
    while read -r -t 1 _ || (($? > 128)); do on_tick; done
    kill -USR1 1
    kill -KILL -1
  ) <&0 &
  disown
}
trap 'exit 1' USR1

# shellcheck source=/dev/null
. "$KIT/job.sh"
# shellcheck source=/dev/null
. "$KIT/main.sh"
