# shellcheck shell=bash
# One layer of the baseline: the same packages and the same script as compatrix installs, through a package cache.
set -e -o pipefail
cd /toolchain
# shellcheck source=/dev/null
. ./job.sh
export CONDA_PKGS_DIRS=/packages MAMBA_ROOT_PREFIX=/tmp/mamba
export CONDA_OVERRIDE_CUDA='' CONDA_OVERRIDE_ARCHSPEC=$HOSTTYPE

create() {
  mkdir -p "${1%/*}"
  if (($# == 1)); then
    mkdir "$1"
  elif [[ -f condarc ]]; then
    micromamba create --yes --quiet --prefix "$1" --rc-file condarc --repodata-ttl 3600 --override-channels -c conda-forge "${@:2}"
  else
    channel=$(micromamba config list channel_alias | sed -n 's/^channel_alias: //p')/conda-forge
    printf '%s\n' @EXPLICIT "${@:2}" | sed "2,\$s|^|$channel/|" >/tmp/explicit.txt
    micromamba create --yes --quiet --prefix "$1" --file /tmp/explicit.txt
  fi
}

create "$PREFIX" "${PACKAGES[@]}"
create /tmp/tools "${TOOLS[@]}"
[[ -z $SCRIPT ]] || env PREFIX="$PREFIX" VERSION="$VERSION" TOOLS=/tmp/tools PATH="/tmp/tools/bin:$PATH" bash -e -o pipefail "$SCRIPT"
rm -rf /tmp/tools /tmp/mamba
