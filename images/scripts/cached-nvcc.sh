#!/bin/bash -p
# Runs a whole call of nvcc through the compile cache, so that not even its preprocessor runs again. An entry is for one
# environment and one set of headers' names, and holds while the files that it read stay the same. It is stored only if
# the call kept to /tmp and the toolchains in $SEARCHED, so it also serves cells that differ in others, such as MPI.
# Usage: cached-nvcc NVCC --keep --keep-dir FOLDER OPTION...
# shellcheck source=images/scripts/cache-entry.sh
. "${0%/*}/cache-entry.sh"
# shellcheck source=images/scripts/nvcc-options.sh
. "$kit/nvcc-options.sh"
# shellcheck source=images/scripts/equal-headers.sh
. "$kit/equal-headers.sh"

HEADER='.*/([^./]*|[^/]*\.(h|hh|hpp|hxx|cuh|cu|c|cc|cpp|inl|inc|ipp|tcc|def))'
# With these, a file depends on more than the files that the preprocessor names.
UNTRACKED='has_include|has_embed|# *embed|incbin|\.include\b|__TIMESTAMP__|GCC +dependency'

# That file is there when direct mode is on.
if [[ ! -f $kit/once || "$NVCC_PREPEND_FLAGS $* $NVCC_APPEND_FLAGS" =~ $UNTRACKED ]] || ! read_options "${@:5}" || ! mkdir "$work"; then
  exec "$@"
fi

ask() {
  [[ $SEARCHED ]] && unset CCACHE_NODIRECT && CCACHE_DEPEND=1 CCACHE_SLOPPINESS=include_file_mtime,include_file_ctime \
    CCACHE_NAMESPACE+=$GIVEN$SEARCHED_CONTENTS exec "$CCACHE" "$0" -c key.c -o entry.tar -MD -MF entry.d
}

find_in_build() {
  LC_ALL=C find /tmp \( -path "$kit" -o -path '/tmp/nvcc-*' -o -path '/tmp/tmpxft_*' \) -prune -o -regextype egrep "$@" 2>/dev/null
}

# The last step's headers are in no kept file, so preprocess.sh notes them.
before_run() {
  export NOTED_HEADERS=$work/noted
}

# Prints the files that the call read under /tmp. Fails if it read or searched any place that the key does not cover.
own_files() {
  local file files links count
  [[ -s $NOTED_HEADERS ]] || return
  # Through files, since bash reads a pipe a byte at a time.
  grep -ahoP '^# 1 "\K[^<].*(?=" 1)' "$NVCC_KEPT"/*.ii | sort -u - "$NOTED_HEADERS" | grep -v "^$NVCC_KEPT/" >"$work/read"
  mapfile -t files <"$work/read"
  grep -aqvxE "(.*/)?${HEADER#.\*/}" "$work/read"
  (($? == 1)) || return
  mapfile -d '' links < <(find_in_build -type l -print0)
  count=$((1 + ${#files[@]}))
  realpath -zm -- "$source" "${files[@]}" "${searched[@]/%//.}" "${links[@]}" >"$work/real"
  while IFS= read -r -d '' file; do
    ((count--))
    # shellcheck disable=SC2254
    case $file/ in
      @($SEARCHED)/*) ;;
      /tmp/*([[:alnum:]/._+-])) ((count < 0)) || echo "$file" ;;
      *) return 1 ;;
    esac
  done <"$work/real"
  ((count == -${#searched[@]} - ${#links[@]}))
}

may_store() (
  # shellcheck source=/dev/null
  . "$kit/cache-settings.sh"
  export LC_ALL=C
  own_files >"$work/own" && mapfile -t own <"$work/own" && ((${#own[@]})) || exit
  grep -qE "$UNTRACKED" "${own[@]}"
  (($? == 1)) && [[ -z $(find "${own[@]}" -cnewer "$work/key.c") ]] || exit
  echo "entry.tar: ${own[*]}" >"$work/entry.d"
)

write_key() (
  # Neither nvcc nor a compiler reads these, and they differ between cells.
  unset "${!OMPI_@}" "${!PRTE_@}" "${!MPICH_@}" "${!UCX_@}" "${!MAKE@}" MFLAGS JOBS CMAKE_BUILD_PARALLEL_LEVEL OLDPWD
  declare -px
  printf '%q ' "$@"
  umask
  find_in_build \( -type l -o -type f -regex "$HEADER" \) -printf '%p %l\n' | LC_ALL=C sort
  once_headers find_in_build -regex "$HEADER" -cnewer "$kit/probe" >"$work/once"
  equal_headers {"$kit","$work"}/once
)

write_key "$@" >"$work/key.c"
run_or_replay "$@"
