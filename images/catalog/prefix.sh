# shellcheck shell=bash
# For the catalog's scripts: keeps what a toolchain needs for itself from showing in a cell.

# Removes what a build could use by accident: the headers, programs and link names of every package but these.
# Usage: hide_dependencies REGEX
hide_dependencies() {
  local record name
  for record in "$PREFIX"/conda-meta/*.json; do
    name=${record##*/}
    [[ ${name%-*-*} =~ ^($1)$ ]] || grep -oP '"_path": *"\K[^"]+' "$record" || true
  done >/tmp/dependencies
  (
    cd "$PREFIX" || exit
    sed -nE '/^(s?bin|include|lib\/(pkgconfig|cmake))\/|^lib\/[^/]*\.a$/p' /tmp/dependencies | xargs -r -d '\n' rm -f
    sed -nE '/^lib\/[^/]*\.so$/p' /tmp/dependencies | while read -r name; do
      [[ ! -L $name ]] || rm "$name"
    done
    rm -rf share/{doc,man,info,locale,gettext} man
    [[ ! -d include ]] || find include -mindepth 1 -type d -empty -delete
  )
}

# Moves gcc's run-time libraries to runtime/, for LD_LIBRARY_PATH, where the compiler's own come first.
# Left in lib/, they would win through an RPATH, however old they are.
yield_runtime() {
  mkdir -p "$PREFIX/runtime"
  local library
  for library in "$PREFIX"/lib/lib{stdc++,gcc_s,gfortran,quadmath,gomp,atomic,itm}.so.[0-9]; do
    [[ ! -e $library ]] || cp --dereference --link "$library" "$PREFIX/runtime/"
  done
  rm -f "$PREFIX"/lib/lib{stdc++,gcc_s,gcc_s_asneeded,gfortran,quadmath,gomp,atomic,itm}.so*
}

# Writes a script that starts a program through a part of the compile cache, when the build has one.
# Usage: through_cache PART SCRIPT PROGRAM [WORD], where only calls that have this word are cached.
through_cache() {
  rm -f "$2"
  printf '#!/bin/sh\ncase " $* " in *"%s "*) [ -x %s ] && exec %s %s "$@" ;; esac\nexec %s "$@"\n' \
    "${4:+ $4}" "/tmp/compatrix/$1"{,} "$3"{,} >"$2"
  chmod +x "$2"
}

# Usage: cached_compiler NAME PROGRAM
cached_compiler() {
  through_cache launcher "$PREFIX/tools/$1" "$2" -c
}
