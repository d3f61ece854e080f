# shellcheck shell=bash
# gcc enters only the first of equal headers that have "#pragma once", so no list of the files that it read shows a
# change to the others. Which headers are equal must therefore be part of a key.

# Reads the names of files, each ending in NUL, and prints a digest and the name of each that has the pragma.
once_headers() {
  LC_ALL=C xargs -0 -r grep -slIZE 'pragma\s+once|"once"|#\s*import' | xargs -0 -r md5sum
}

# Reads such lines, and prints the names in groups of equal files.
equal_headers() {
  LC_ALL=C sort -u "$@" | uniq -w 32 --all-repeated=separate | cut -c 33-
}
