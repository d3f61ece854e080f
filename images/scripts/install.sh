# shellcheck shell=bash
# Fills the volume at $PREFIX with exactly the locked packages, runs the catalog's script, and marks it ready last.
[[ -f $PREFIX/.ready ]] && exit 0
set -e -o pipefail
# shellcheck source=images/scripts/conda.sh
. "$KIT/conda.sh"
watch_worker
find "$PREFIX" -mindepth 1 -delete

# Subprocesses, locks and checks of what was just unpacked serve a cache that is shared. Each download is still hashed.
export MAMBA_EXTRACT_THREADS=1 MAMBA_USE_LOCKFILES=false MAMBA_SAFETY_CHECKS=disabled

# Installs that share a package cache corrupt it. One inside the prefix also lets files be linked instead of copied.
install_into() {
  (($# > 1)) || return 0
  mkdir -p "$1/conda-meta"
  printf '%s\n' @EXPLICIT "${@:2}" | sed "2,\$s|^|$channel/|" >/tmp/explicit.txt
  # --quiet would hide errors too, such as a package with the wrong hash.
  CONDA_PKGS_DIRS=$1/.packages micromamba install --yes --log-level error --prefix "$1" --file /tmp/explicit.txt >/dev/null
  rm -rf "$1/.packages"
}

omit() {
  for glob in "${OMIT[@]}"; do
    (cd "$PREFIX" && shopt -s extglob && compgen -G "./$glob" | xargs -r -d '\n' rm -rf) || true
  done
}

# The first install keeps what is left of these packages, and the others wait for that and copy it.
install_shared() (
  kept=/shared/$(printf '%s\n' "$PREFIX" "${OMIT[@]}" "$@" | sha256sum | cut -c 1-32)
  mkdir -p /shared
  exec 9>"$kept.lock"
  flock 9
  [[ ! -f $kept.tar ]] || exec tar -x --no-same-owner -f "$kept.tar" -C "$PREFIX"
  install_into "$PREFIX" "$@"
  omit
  tar -c -f "$kept.new" -C "$PREFIX" .
  sync "$kept.new"
  mv "$kept.new" "$kept.tar"
)

channel=$(micromamba config list channel_alias | sed -n 's/^channel_alias: //p')/conda-forge
shared=() own=()
for package in "${PACKAGES[@]}"; do
  name=${package#*/}
  for glob in "${SHARED[@]}"; do
    # shellcheck disable=SC2053
    [[ ${name%-*-*} != $glob ]] || { shared+=("$package") && continue 2; }
  done
  own+=("$package")
done
((${#shared[@]} == 0)) || install_shared "${shared[@]}"
install_into "$PREFIX" "${own[@]}"
omit
install_into /tmp/tools "${TOOLS[@]}"
if [[ $SCRIPT ]]; then
  (cd "$KIT/files" && env PREFIX="$PREFIX" VERSION="$VERSION" TOOLS=/tmp/tools PATH="/tmp/tools/bin:$PATH" bash -e -o pipefail "$SCRIPT") </dev/null
fi
find "$PREFIX" ! -type l ! -perm -o=r -exec chmod a+rX {} +
sync -f "$PREFIX"
touch "$PREFIX/.ready"
