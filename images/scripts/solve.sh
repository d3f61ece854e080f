# shellcheck shell=bash
# Reports micromamba's solution for each folder in $KIT/requests, whose job.sh sets PLATFORM, GLIBC and SPECS.
# Each is reported as soon as it is known, so that its install need not wait for the others.
# shellcheck source=images/scripts/conda.sh
. "$KIT/conda.sh"
watch_worker
export CONDA_PKGS_DIRS=$INDEX

create() {
  CONDA_OVERRIDE_GLIBC=$GLIBC micromamba create --rc-file condarc --dry-run --yes --prefix /tmp/solution \
    --platform "$PLATFORM" --override-channels --channel conda-forge --repodata-ttl 3600 "$@" "${SPECS[@]}"
}

solve() (
  cd "$1" || exit
  # shellcheck source=/dev/null
  . ./job.sh
  create --json >answer 2>log
  # The JSON does not say which package is missing.
  : >absent
  ! grep -q 'unsupported request' answer || create 2>&1 | sed -n 's/^.*─ \(.*\) does not exist.*/\1/p' >absent
  # A long event takes several writes.
  { flock 8 && emit "${1##*/}" "$(<answer)" "$(<absent)" "$(tail -c 4000 log)"; } 8>"$KIT/emitting"
)

requests=("$KIT"/requests/*)

# While the index is absent or old, one solve fetches it and the others wait for that.
exec 9>"$INDEX/.lock"
flock 9
if [[ -z $(find "$INDEX/.fetched" -mmin -60 2>/dev/null) ]]; then
  solve "${requests[0]}"
  touch "$INDEX/.fetched"
fi
flock -u 9

running=0
for request in "${requests[@]}"; do
  [[ ! -f $request/answer ]] || continue
  ((++running <= AT_ONCE)) || wait -n
  solve "$request" &
done
wait
