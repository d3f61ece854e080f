# shellcheck shell=bash
# Only the build tools go on PATH, and not the programs of their dependencies. CMake also searches its own prefix.
# shellcheck source=images/catalog/prefix.sh
. ./prefix.sh
hide_dependencies 'cmake|make|ninja'
mkdir "$PREFIX/tools"
ln -s -t "$PREFIX/tools" "$PREFIX"/bin/{cmake,ctest,cpack,make,ninja}
