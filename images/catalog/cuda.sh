# shellcheck shell=bash
# Turns conda's layout into NVIDIA's, which Makefiles and CMake's modules expect.
# shellcheck source=images/catalog/prefix.sh
. ./prefix.sh
target=$(echo "$PREFIX"/targets/*-linux)
rm -rf "${PREFIX:?}/include" "${target:?}"/{bin,nvvm}
ln -s "${target#"$PREFIX"/}/lib" "$PREFIX/lib64"
ln -s "${target#"$PREFIX"/}/include" "$PREFIX/include"

mkdir "$PREFIX/steps"
for step in bin/cudafe++ nvvm/bin/cicc bin/ptxas; do
  through_cache cached-step "$PREFIX/steps/${step##*/}" "$PREFIX/$step"
done

# nvcc finds the toolkit, and those steps, through the profile beside it.
mkdir -p "$PREFIX/libexec"
mv "$PREFIX/bin/nvcc" "$PREFIX/libexec/"
# shellcheck disable=SC2016
sed -E -e 's|^(TOP *=).*|\1 $(_HERE_)/..|' -e 's#\$\(TOP\)/(include|lib)#$(TOP)/$(_TARGET_DIR_)/\1#g' \
  -e 's|\$\(TOP\)/\.\./\.\./[^:]*:||g' -e 's|^(CICC_PATH *=).*|\1 $(TOP)/steps|' -e 's|^PATH *\+= *|&$(TOP)/steps:|' \
  "$PREFIX/bin/nvcc.profile" >"$PREFIX/libexec/nvcc.profile"
cp --remove-destination "$PREFIX/libexec/nvcc.profile" "$PREFIX/bin/"
ln -s ../bin/crt "$PREFIX/libexec/crt"
sed "s|@NVCC@|$PREFIX/libexec/nvcc|" nvcc.sh >"$PREFIX/bin/nvcc"
chmod +x "$PREFIX/bin/nvcc"
