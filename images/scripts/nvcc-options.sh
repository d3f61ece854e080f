# shellcheck shell=bash disable=SC2034
# Tells cached-nvcc.sh which calls of nvcc it can answer for.

COMPILERS=/opt/compatrix/compiler/tools

# Sets $source, $outputs and $searched. Fails unless the call compiles one file with the catalog's compiler, and with
# options that are known to read and write nothing else.
read_options() {
  local word words list compiles='' object='' lists='' rule='' host=$COMPILERS/gcc
  # Through these variables, nvcc or the compiler takes further options or files.
  list=("${!GCC_@}" "${!CCC_@}" "${!NVVM@}" "${!CICC@}" "${!EDG@}" "${!NVCC_CCBIN@}" "${!INCLUDES@}" "${!SYSTEM_INCLUDES@}"
    "${!CUDAFE@}" "${!OPENCC@}" "${!PTXAS@}" "${!COMPILER_PATH@}" "${!DEPENDENCIES_OUTPUT@}" "${!SUNPRO@}" "${!LD_PRELOAD@}")
  [[ ${#list[@]} == 0 && $PATH == "$COMPILERS":* ]] || return
  IFS=: read -r -a searched <<<".${CPATH:+:$CPATH}${C_INCLUDE_PATH:+:$C_INCLUDE_PATH}${CPLUS_INCLUDE_PATH:+:$CPLUS_INCLUDE_PATH}"
  read -r -d '' -a list <<<"$NVCC_PREPEND_FLAGS"
  read -r -d '' -a words <<<"$NVCC_APPEND_FLAGS"
  set -- "${list[@]}" "$@" "${words[@]}"
  source=''
  while (($#)); do
    word=$1 && shift
    [[ $word != -@(o|x|I|isystem|M[FT]|ccbin|std|arch|code|gencode|Xcompiler|-generate-code|-compiler-options) ]] ||
      { word+="=$1" && shift; }
    case $word in
      # nvcc hands its options on through a shell.
      *[\$\`]*) return 1 ;;
      -c | -dc) compiles=1 ;;
      -o=*) object=${word#*=} ;;
      -MD) lists=1 ;;
      -MF=*) rule=${word#*=} ;;
      -ccbin="$COMPILERS"/+([a-z+])) host=${word#*=} ;;
      -@(I|isystem)+([[:alnum:]/._+=,-])) IFS=, read -r -a list <<<"${word##-@(I|isystem)?(=)}" && searched+=("${list[@]}") ;;
      -[DU]?* | -[gGw] | -O[0-3] | -m64 | -x=cu | -MT=* | -lineinfo | -forward-unknown-to-host-compiler) ;;
      -?(-)@(std|arch|code|gencode|generate-code|gpu-architecture|rdc|maxrregcount)=*) ;;
      -?(-)@(use_fast_math|expt-relaxed-constexpr|?(expt-)extended-lambda|Wno-deprecated-gpu-targets)) ;;
      -@(Xcompiler|-compiler-options)=+(?([, ])-@(fPI[CE]|fopenmp|pthread|g|O[0-3]|Wall|Wextra))) ;;
      [!-]*.cu) [[ -z $source ]] && source=$word || return ;;
      *) return 1 ;;
    esac
  done
  word=${source##*/}
  outputs=("${object:-${word%.cu}.o}" ${rule:+"$rule"})
  [[ $compiles && $source && -x $host && $lists == "${rule:+1}" ]]
}
