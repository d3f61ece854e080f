# shellcheck shell=bash
# Runs the catalog's probes. Each leaves its output and then its exit status in a file.
# CC and CXX may hold options, so they go unquoted.
kit=${BASH_SOURCE[0]%/*}

# Sets $banner to a compiler's first line about itself, without the name that it was called by.
read_banner() {
  banner=$("$@" --version 2>/dev/null) || banner=''
  banner=${banner#$'\n'}
  banner=${banner%%$'\n'*}
  banner=${banner#* }
}

# Prints $banner, and fails unless it is that of the compiler $1, which is asked only once.
expect_banner_of() {
  local actual=$banner known=$kit/banner-${1//\//%}
  # shellcheck disable=SC2086
  [[ -f $known ]] || { read_banner $1 && echo "$banner" >"$known"; }
  IFS= read -r banner <"$known"
  echo "$actual"
  [[ $actual && $actual == "$banner" ]] || { echo "but $1 is $banner" && false; }
}

# For probes: describes the compiler behind a wrapper, and fails unless that is the given compiler.
# Usage: behind COMPILER WRAPPER...
behind() {
  read_banner "${@:2}"
  expect_banner_of "$1"
}

# For probes: the same for nvcc's host compiler. If nvcc refuses it, that is for the build to show.
behind_nvcc() {
  : >"$kit/empty.cpp"
  read_banner nvcc -allow-unsupported-compiler -E "$kit/empty.cpp" -Xcompiler
  [[ -z $banner ]] || expect_banner_of "$CXX"
}

# For probes: the newest OpenCL version that CL/cl.h declares.
opencl_headers() {
  $CC -x c -E -dM - <<<'#include <CL/cl.h>' 2>/dev/null |
    sed -n 's/^#define CL_VERSION_\([0-9]\)_\([0-9]\) .*/\1.\2/p' | sort | tail -n 1
}

# For probes: the newest OpenCL version whose functions are in the library that -lOpenCL finds.
opencl_loader() {
  local pair
  for pair in 3.0:clCreateBufferWithProperties 2.2:clSetProgramReleaseCallback 2.1:clCloneKernel 2.0:clSVMAlloc \
    1.2:clRetainDevice 1.1:clCreateSubBuffer 1.0:clGetPlatformIDs; do
    if $CC -x c - -o "$kit/loader" -lOpenCL <<<"int ${pair#*:}(void); int main(void) { return ${pair#*:}(); }" 2>/dev/null; then
      echo "${pair%:*}"
      return
    fi
  done
  echo "$CC cannot link -lOpenCL" && false
}

# For probes: each platform and device that the runtime offers. None, or a crash, is an answer and no fault of ours.
opencl_devices() {
  $CC -x c - -o "$kit/devices" -l:libOpenCL.so.1 2>/dev/null <<'C' || return 0
#include <stdio.h>
int clGetPlatformIDs(unsigned, void **, unsigned *), clGetPlatformInfo(void *, unsigned, size_t, void *, size_t *);
int clGetDeviceIDs(void *, unsigned long, unsigned, void **, unsigned *), clGetDeviceInfo(void *, unsigned, size_t, void *, size_t *);
enum { MOST = 16, PLATFORM_NAME = 0x902, DEVICE_NAME = 0x102B, DRIVER_VERSION = 0x102D };
int main(void) {
  void *platforms[MOST], *devices[MOST];
  unsigned platform_count = 0, device_count, p, d;
  char platform[256] = "", device[256] = "", driver[256] = "";
  if (clGetPlatformIDs(MOST, platforms, &platform_count) || !platform_count) return puts("no platform") < 0;
  for (p = 0; p < platform_count && p < MOST; p++) {
    clGetPlatformInfo(platforms[p], PLATFORM_NAME, sizeof platform, platform, 0);
    if (clGetDeviceIDs(platforms[p], 0xFFFFFFFF, MOST, devices, &device_count)) device_count = 0;
    if (!device_count) printf("%s: no device\n", platform);
    for (d = 0; d < device_count && d < MOST; d++) {
      clGetDeviceInfo(devices[d], DEVICE_NAME, sizeof device, device, 0);
      clGetDeviceInfo(devices[d], DRIVER_VERSION, sizeof driver, driver, 0);
      printf("%s %s: %s\n", platform, driver, device);
    }
  }
  return 0;
}
C
  { timeout -s KILL 20 "$kit/devices" | uniq | paste -s -d ';'; } 2>/dev/null || echo 'the runtime fails when asked for its devices'
}

set +e
shopt -s nullglob
for probe in "$kit"/probes/*; do
  {
    # shellcheck source=/dev/null
    (set -e && . "$probe") 2>&1
    printf '\n%d' $?
  } >"$kit/probe/${probe##*/}"
done
