# shellcheck shell=bash
# Makes ccache's direct mode safe, for cell.sh. That mode cannot see a header appear or vanish, so its entries serve
# only builds that have the same environment and the same file names, both as given and as generated.
# shellcheck source=images/scripts/equal-headers.sh
. "$KIT/equal-headers.sh"

find_files() {
  find /tmp /var/tmp -path "$KIT" -prune -o ! -type d "$@" 2>/dev/null
}

# The names of the files that pass the given tests of find.
file_names() {
  find_files "$@" -printf '%p %l\0' | LC_ALL=C sort -z
}

# Takes the record of the last such build. While we hold it, and for good if we die, other builds start afresh.
begin_direct_mode() {
  [[ $DIRECT_RECORDS ]] || return 0
  local given
  once_headers find_files >"$KIT/once"
  read -r given _ < <({ file_names && equal_headers "$KIT/once"; } | sha256sum)
  record=$DIRECT_RECORDS-$given
  generation=$SRANDOM$RANDOM$RANDOM generated=''
  mv "$record" "$record.$generation" 2>/dev/null && taken=$record.$generation && read -r generation generated <"$taken"
  # ccache hashes this variable in direct mode only, so objects are still shared through the preprocessor's output.
  echo "GIVEN=$given; export OBJC_INCLUDE_PATH=/nonexistent/$generation; [ \"\$NOTED_HEADERS\" ] || unset CCACHE_NODIRECT" \
    >>"$KIT/cache-settings.sh"
}

generated_files() {
  # Only what nothing includes is left out: a failed build lacks some of it, and logs have changing names.
  local includable=(-regextype egrep ! -regex '.*\.([aodi]|lo|la|so(\.[0-9]+)*|s?mod|log|out|txt|json|xml|tmp|pyc|Po|Plo|ptx|cubin|fatbin)'
    ! \( -type f -perm -u=x ! -name '*.*' \))
  file_names "${includable[@]}"
  once_headers find_files "${includable[@]}" -cnewer "$KIT/probe" >"$KIT/once-generated"
  equal_headers "$KIT"/once{,-generated}
}

# Fails if the build generated other files than the last one did, and so may have been given a stale object.
end_direct_mode() {
  [[ $DIRECT_RECORDS && -f $KIT/cache.log ]] || return 0
  local now
  read -r now _ < <(generated_files | sha256sum)
  [[ $generated ]] && rm -f "$taken"
  if [[ ${generated:-$now} == "$now" ]]; then
    echo "$generation $now" >"$record.$generation" && mv "$record.$generation" "$record"
    return 0
  fi
  ! grep -qx direct_cache_hit "$KIT/cache.log"
}
