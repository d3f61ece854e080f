#!/bin/bash -p
# Runs gfortran, the program $1, through the compile cache. The key holds the preprocessed text, and every file in every
# searched folder that one of its INCLUDE or USE statements could name. So no file can appear or change unseen.
# shellcheck source=images/scripts/cache-entry.sh
. "${0%/*}/cache-entry.sh"
# shellcheck source=images/scripts/fortran-inputs.sh
. "$kit/fortran-inputs.sh"

# Fails unless the call compiles one file of free form, with options that read and write nothing else.
read_options() {
  local word compiles='' object=''
  source='' modules=. searched=(.) preprocess='' options=()
  while (($#)); do
    word=$1 && shift
    [[ $word != -[oIJDU] ]] || { word+=$1 && shift; }
    case $word in
      -c) compiles=1 && continue ;;
      -o?*) object=${word#-o} && continue ;;
      -I?*) searched+=("${word#-I}") ;;
      -J?*) modules=${word#-J} && searched+=("$modules") ;;
      -cpp) preprocess=1 ;;
      -f*@(dump|profil|coverage|stack-usage|-info|save|plugin|dec|fixed|include|path|-only|branch-prob|-format|-output)*) return 1 ;;
      -[DUfm]?* | -O?(?|fast) | -g?([0-3]) | -w | -W+([a-z0-9=-]) | -std=* | -pedantic* | -pthread | -pipe) ;;
      [!-@]*.[fF]@(90|95|03|08)) [[ -z $source && -f $word ]] && source=$word || return ;;
      *) return 1 ;;
    esac
    options+=("$word")
  done
  [[ $compiles && $source && -w $modules ]] || return
  [[ $source == *.F?? ]] && preprocess=1
  [[ $source == */* ]] && searched+=("${source%/*}/")
  if [[ " ${options[*]} " == *' -fpreprocessed '* ]]; then
    # It also searches the folder of the file that this was made from.
    read -r word <"$source" && [[ $word =~ ^#\ [0-9]+\ \"(/[^\"\\]*/) ]] && searched+=("${BASH_REMATCH[1]}") || return
  fi
  word=${source##*/}
  outputs=("${object:-${word%.*}.o}")
}

write_key() {
  local text=$source folder
  printf '%q ' "$PWD" "$@" "$LC_ALL" "$SOURCE_DATE_EPOCH"
  # A missing folder draws a warning, which may be an error.
  for folder in "${searched[@]}"; do [[ -d $folder ]] || printf '%q ' "$folder"; done
  [[ "$*" != *=native* ]] || grep -m 1 -iE '^(flags|features)' /proc/cpuinfo || return
  if [[ $preprocess ]]; then
    text=$work/text
    { "$1" "${options[@]}" -E >"$text"; } 2>&1 && add_input "$source" || return
  fi
  scan "$text" && printf '%q' "${inputs//"$work"/}"
}

# Adds the modules that it wrote to the outputs: it leaves alone those that are up to date.
# Fails if another job has meanwhile written a file that it may have read.
may_store() {
  local name file
  for name in "${defined[@]}"; do
    file=$modules/$name
    [[ ! -f $file || $file -ot $work/start || " ${outputs[*]} " == *" $file "* ]] || outputs=("$file" "${outputs[@]}")
  done
  for file in "${sought[@]}"; do
    [[ ! -f $file || $file -ot $work/start || " ${defined[*]} " == *" ${file##*/} "* ]] || return
  done
}

steered=("${!GCC_@}" "${!COMPILER_PATH@}" "${!DEPENDENCIES_OUTPUT@}" "${!SUNPRO@}" "${!LD_PRELOAD@}")
if ((${#steered[@]})) || ! read_options "${@:2}" || ! mkdir "$work"; then exec "$@"; fi
: >"$work/start"
write_key "$@" >"$work/key.i" || { rm -rf "$work" && exec "$@"; }
run_or_replay "$@"
