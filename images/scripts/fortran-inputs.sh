# shellcheck shell=bash disable=SC2154
# Finds, for cached-fortran.sh, more files than a Fortran source of free form can read, and never fewer.

declare -A seen
# The files that were looked for, and the modules that it may write, without their endings.
sought=() defined=()

# Prints the statements that may name a file: from the lines as they are, and with continued lines joined.
statements() (
  export LC_ALL=C
  continued='&[ \t\r]*(![^\n]*)?\n([ \t\r]*(!([^$\n][^\n]*)?|#[^\n]*)?\n)*[ \t]*(!\$[ \t]*)?'
  sed -z -E "h; s/$continued&//g; s/$continued/ /g; G; s/\x0/\n/g" "$1" | grep -aiE '\b(use|include|(sub)?module)\b'
  [[ ${PIPESTATUS[*]} == '0 '[01] ]]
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
      for folder in "${searched[@]}"; do seek "$folder/$word.mod" add_input || return; done
    done
    [[ ! $line =~ ${start}submodule ]] || return
    while [[ $line =~ ${start}module[[:space:]]+([a-z0-9_$]+)(.*) ]]; do
      defined+=("${BASH_REMATCH[2]}") && line=${BASH_REMATCH[3]}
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
