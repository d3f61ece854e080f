# shellcheck shell=bash disable=SC2154
# Finds, for cached-fortran.sh, more files than a Fortran source of free form can read, and never fewer.

declare -A seen words
# The files that were looked for, and the names of those that it may write into $modules.
sought=() defined=()

# Prints the statements that may name a file: from the lines as they are, and with continued lines joined. A line that
# starts with "!$ " is code under OpenMP and a comment otherwise, so they are joined both ways.
statements() (
  export LC_ALL=C
  start='&[ \t\r]*(![^\n]*)?\n([ \t\r]*(#[^\n]*|'
  plain=$start'![^\n]*)?\n)*[ \t]*'
  openmp=$start'!([^$\n][^\n]*|\$[^ \t&\n][^\n]*|\$[ \t\r]*)?)?\n)*[ \t]*(!\$[ \t]*)?'
  sed -z -E "s/^\xef\xbb\xbf//; h; p; s/$plain&//g; s/$plain/ /g; p; g; s/$openmp&//g; s/$openmp/ /g" "$1" |
    tr '\0' '\n' | grep -aiE '\b(use|include|(sub)?module)\b' | sort -u
  [[ ${PIPESTATUS[*]} == '0 0 '[01]' 0' ]]
)

# Adds a file to the inputs, with all that it may name in the folders of $searched. Fails for a submodule.
scan() {
  local lines line word folder LC_ALL=C start='(^|;)[[:space:]0-9]*'
  add_input "$1" && lines=$(statements "$1") || return
  while IFS= read -r line; do
    if [[ ${line,,} =~ include[[:space:]]*[\"\'] ]]; then
      word=${line#*[\"\']}
      for folder in "${searched[@]}" "${1%/*}" ''; do
        seek "$folder/${word%%[\"\']*}" scan || return
      done
    fi
    line=${line,,}
    for word in ${line//[^a-z0-9_$]/ }; do
      [[ -z ${words[$word]} ]] || continue
      words[$word]=1
      for folder in "${searched[@]}"; do seek "$folder/$word.mod" add_input || return; done
    done
    [[ ! $line =~ ${start}submodule ]] || return
    while [[ $line =~ ${start}module[[:space:]]+([a-z0-9_$]+)(.*) ]]; do
      word=${BASH_REMATCH[2]} line=${BASH_REMATCH[3]}
      defined+=("$word".{mod,smod})
      seek "$modules/$word.smod" add_input || return
    done
  done <<<"$lines"
}

# Usage: seek FILE WHEN_FOUND
seek() {
  [[ -z ${seen[$1]} ]] || return 0
  seen[$1]=1
  sought+=("$1")
  [[ ! -f $1 ]] || "$2" "$1"
}
