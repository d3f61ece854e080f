# shellcheck shell=bash
# Gives the compilers and binutils their plain names, and drops their libraries' debug information.
# shellcheck source=images/catalog/prefix.sh
. ./prefix.sh
shopt -s nullglob
mkdir "$PREFIX/tools" "$PREFIX/runtime"
rm -rf "$PREFIX"/include/*
hide_dependencies '.*(_impl|-devel)_linux-.*|lib(gcc|stdcxx|gfortran|gomp|sanitizer).*|_openmp_mutex|(lib)?clang.*|llvm-openmp'

# The linker looks for an absolute RPATH inside the sysroot, and would miss libraries that a native linker finds.
for sysroot in "$PREFIX"/*-linux-gnu/sysroot; do
  for folder in /opt /tmp /usr/local; do ln -s "$folder" "$sysroot$folder"; done
done

for program in "$PREFIX"/bin/*-conda-linux-gnu-*; do
  name=${program##*-conda-linux-gnu-}
  case $name in
    gcc | g++ | cc | c++) cached_compiler "$name" "$program" ;;
    gfortran | f95) through_cache cached-fortran "$PREFIX/tools/$name" "$program" -c ;;
    *) ln -s "$program" "$PREFIX/tools/$name" ;;
  esac
done

for library in "$PREFIX"/lib/lib{stdc++,gcc_s,gfortran,quadmath,gomp,atomic,itm,*san}.so.[0-9]; do
  [[ ! -e $library ]] || ln -s "$library" "$PREFIX/runtime/"
done
find "$PREFIX" -type f -size +1M -regextype egrep -regex '.*/lib(stdc\+\+.*|gfortran|gcc|.*san)\.(a|so[.0-9]*)' -print0 |
  xargs -0 -r "$PREFIX/tools/strip" --strip-debug --enable-deterministic-archives
