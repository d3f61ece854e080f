#!/bin/bash -p
# nvcc names its temporary files after its process id, and those names end up in its output. Kept files have fixed
# names, so each command line keeps them in a folder of its own. nvcc's --objdir-as-tempdir is no substitute: it does
# nothing for a call that also links, and two calls for one source overwrite each other's files.
nvcc=@NVCC@

declare -A stems
for word in "$@" $NVCC_PREPEND_FLAGS $NVCC_APPEND_FLAGS; do
  case $word in
    -keep* | --keep* | *-save-temps | *-objdir-as-tempdir | -objtemp | *-dryrun | -clean | --clean-targets | --version) exec "$nvcc" "$@" ;;
    -*) ;;
    *.cu | *.c | *.cc | *.cpp | *.cxx | *.ptx)
      # The kept files of a/x.cu and b/x.cu would collide.
      name=${word##*/}
      [[ ${stems[.${name%.*}]} ]] && exec "$nvcc" "$@"
      stems[.${name%.*}]=1
      ;;
  esac
done

digest=$(printf '%s\0' "$PWD" "$@" | sha256sum)
folder=${TMPDIR:-/tmp}/nvcc-${digest:0:16}
mkdir "$folder" 2>/dev/null || exec "$nvcc" "$@"
trap 'rm -rf "$folder"' EXIT
cached=/tmp/compatrix/cached-nvcc
[[ -x $cached ]] || cached=''
NVCC_KEPT=$folder $cached "$nvcc" --keep --keep-dir "$folder" "$@"
