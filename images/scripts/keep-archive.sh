# shellcheck shell=bash
# Copies the next $SIZE bytes of standard input into the volume at $VOLUME, and marks it ready last.
[[ -f $VOLUME/.ready ]] && exit 0
set -e
head -c "$SIZE" >"$VOLUME/archive.tar"
[[ $(stat -c %s "$VOLUME/archive.tar") == "$SIZE" ]]
sync "$VOLUME/archive.tar"
touch "$VOLUME/.ready"
