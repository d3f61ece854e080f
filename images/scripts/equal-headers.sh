# shellcheck shell=bash
# gcc enters only the first of equal headers that have "#pragma once", so no list of the files that it read shows a
# change to the others. Which headers are equal must therefore be part of a key.

# Given a command that takes find's arguments, prints a digest and the name of each of its files that has the pragma.
once_headers() {
  LC_ALL=C "$@" -type f -exec grep -slIZE 'pragma\s+once|"once"|#\s*import' {} + | xargs -0 -r md5sum
}

# Given one or two files of such lines, prints the names in groups of equal files.
equal_headers() {
  [[ -s $1 || -s $2 ]] || return 0
  LC_ALL=C sort -u "$@" | uniq -w 32 --all-repeated=separate | cut -c 33-
}
