# shellcheck shell=bash
# Reports micromamba's solution for each list of package specs.
# shellcheck source=images/scripts/conda.sh
. "$KIT/conda.sh"
watch_worker
export CONDA_OVERRIDE_GLIBC=$GLIBC CONDA_PKGS_DIRS=$INDEX

create() {
  micromamba create --rc-file "$KIT/condarc" --dry-run --yes --prefix /tmp/solution --platform "$PLATFORM" \
    --override-channels --channel conda-forge --repodata-ttl 3600 "$@"
}

solve() {
  (($# > 1)) || return 0
  local answer
  answer=$(create --json "${@:2}")
  emit "$1" "$answer"
  # The JSON does not say which package is missing.
  [[ $answer != *'unsupported request'* ]] || emit absent "$(create "${@:2}" 2>&1 | sed -n 's/^.*─ \(.*\) does not exist.*/\1/p')"
}

# While the index is absent or old, one solve fetches it and the others wait for that.
exec 9>"$INDEX/.lock"
flock 9
fresh=$(find "$INDEX/.fetched" -mmin -60 2>/dev/null)
[[ -z $fresh ]] || flock -u 9

solve packages "${PACKAGES[@]}"
solve tools "${TOOLS[@]}"
[[ $fresh ]] || touch "$INDEX/.fetched"
