# shellcheck shell=bash
# Leaves only MPI's own headers, programs and libraries in sight. Its dependencies stay in lib/, off the search paths.
# shellcheck source=images/catalog/prefix.sh
. ./prefix.sh
shopt -s nullglob
mkdir "$PREFIX/runtime"
for library in "$PREFIX"/lib/lib{mpi,oshmem,open-pal,open-rte}*.so*; do
  # $ORIGIN is runtime/ when the library is found through its link there.
  # shellcheck disable=SC2016
  [[ -L $library ]] || "$PREFIX/bin/patchelf" --force-rpath --set-rpath '$ORIGIN/../lib' "$library"
  ln -s "$library" "$PREFIX/runtime/"
done
yield_runtime
hide_dependencies 'openmpi|mpich|mvapich|prrte'
