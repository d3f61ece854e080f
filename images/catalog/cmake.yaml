toolchains:
  - axis: cmake
    versions: [3, 4]
    provider: conda
    conda: ['cmake={version}', make, ninja]
    # ICU, for libcurl's newest builds, is as large as CMake's own programs.
    pins: [icu<0a0]
    # Only ccmake needs these.
    without: [ncurses, libedit]
    omit: [bin/ccmake]
    script: cmake.sh
    files: [prefix.sh]
    paths: { PATH: ['{prefix}/tools'] }
    probes: { cmake: cmake --version }
  - axis: cmake
    name: system
    provider: system
    note: whatever build tools the base has, if any
    probes: { cmake: '! command -v cmake >/dev/null || cmake --version' }
