# shellcheck shell=bash
# Fills the volume at $PREFIX with exactly the locked packages, runs the catalog's script, and marks it ready last.
[[ -f $PREFIX/.ready ]] && exit 0
set -e -o pipefail
# shellcheck source=images/scripts/conda.sh
. "$KIT/conda.sh"
watch_worker
find "$PREFIX" -mindepth 1 -delete

# Installs that share a package cache corrupt it. One inside the prefix also lets files be linked instead of copied.
install_into() {
  (($# > 1)) || return 0
  mkdir -p "$1/conda-meta"
  printf '%s\n' @EXPLICIT "${@:2}" | sed "2,\$s|^|$channel/|" >/tmp/explicit.txt
  # --quiet would hide errors too, such as a package with the wrong hash.
  CONDA_PKGS_DIRS=$1/.packages micromamba install --yes --log-level error --prefix "$1" --file /tmp/explicit.txt >/dev/null
  rm -rf "$1/.packages"
}

channel=$(micromamba config list channel_alias | sed -n 's/^channel_alias: //p')/conda-forge
install_into "$PREFIX" "${PACKAGES[@]}"
for glob in "${OMIT[@]}"; do
  (cd "$PREFIX" && shopt -s extglob && compgen -G "./$glob" | xargs -r -d '\n' rm -rf) || true
done
install_into /tmp/tools "${TOOLS[@]}"
if [[ $SCRIPT ]]; then
  (cd "$KIT/files" && env PREFIX="$PREFIX" VERSION="$VERSION" TOOLS=/tmp/tools PATH="/tmp/tools/bin:$PATH" bash -e -o pipefail "$SCRIPT") </dev/null
fi
find "$PREFIX" ! -type l ! -perm -o=r -exec chmod a+rX {} +
sync -f "$PREFIX"
touch "$PREFIX/.ready"
