#!/bin/bash -p
# ccache runs the preprocessor through this, and hashes its output. That lacks the comments and spacing which warnings
# and debug information depend on, so a digest of the files' own text is added. If this fails, nothing is cached.
set -o pipefail
own=${1%/bin/*}/ output=${0%/*}/preprocessed-$$
trap ': >"$output"' EXIT
"$@" | tee "$output" || exit
export LC_ALL=C

# The first line marker names the source, and those with the flag 1 name its headers. The compiler's own never change.
markers=$(grep -aoP '^# [01] "(?!<|\Q'"$own"'\E)\K.*' "$output")
files=() IFS=$'\n'
set -f
for marker in $markers; do
  [[ ${marker#*\"} == ' 1'* || ${#files[@]} == 0 ]] && files+=("${marker%%\"*}")
done
((${#files[@]})) || exit
[[ -z $NOTED_HEADERS ]] || printf '%s\n' "${files[@]}" >>"$NOTED_HEADERS" || exit
# A plain definition shows where it is used, so a new version number in a header spares the files that ignore it.
{ grep -ahv '^# *define [^/]*$' -- "${files[@]}" || (($? == 1)); } | sha256sum
