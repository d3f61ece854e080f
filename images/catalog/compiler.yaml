x-probes: &probes
  compiler: $CXX -dumpfullversion -dumpversion
  cc: behind "$CXX" $CC
  fortran: '[[ -z $FC ]] || $FC -dumpfullversion -dumpversion'

# gfortran 15 changed the format of .mod files, and conda-forge's newest builds are made with it.
x-readable-modules:
  &readable-modules {
    elpa: libgfortran5<15,
    hdf5: libgfortran5<15,
    netcdf-fortran: libgfortran5<15,
    petsc: libgfortran5<15,
  }

# Two thirds of the packages' bytes.
x-unread: &unread
  - '*-linux-gnu/sysroot/sbin'
  - '*-linux-gnu/sysroot/usr/@(bin|sbin|share|libexec)'
  - '*-linux-gnu/sysroot/usr/lib64/@(locale|gconv)'
  - libexec/gcc/*/*/cc1obj*
  - bin/*lto-dump
  - lib/gcc/*/*/plugin/include
  - lib/lib@(bfd|ctf|ctf-nobfd|opcodes|sframe).a
  - share/zoneinfo/right

x-sysroot: &sysroot [sysroot_*, kernel-headers_*, tzdata]

toolchains:
  - axis: compiler
    name: gcc
    versions: [9, 10, 11, 12, 13, 14, 15, 16]
    provider: conda
    conda:
      - gcc_impl_{platform}={version}
      - gxx_impl_{platform}={version}
      - gfortran_impl_{platform}={version}
      - sysroot_{platform}>=2.28
    omit: *unread
    shared: *sysroot
    script: gcc.sh
    files: [prefix.sh]
    substitutes: *readable-modules
    overrides: { 15: { substitutes: {} }, 16: { substitutes: {} } }
    cacheable: compilers
    env: { CC: '{prefix}/tools/gcc', CXX: '{prefix}/tools/g++', FC: '{prefix}/tools/gfortran', CUDAHOSTCXX: $CXX }
    paths: &paths { PATH: ['{prefix}/tools'], LD_LIBRARY_PATH: ['{prefix}/runtime'] }
    probes: *probes

  - &clang
    axis: compiler
    name: clang
    versions: [14, 15]
    provider: conda
    note: with gfortran and libstdc++ 11
    conda:
      - clang={version}
      - llvm-openmp
      - gcc_impl_{platform}
      - gxx_impl_{platform}
      - gfortran_impl_{platform}
      - sysroot_{platform}>=2.28
    pins: ['gcc_impl_{platform}=11']
    omit: *unread
    shared: *sysroot
    script: clang.sh
    files: [gcc.sh, prefix.sh]
    substitutes: *readable-modules
    cacheable: compilers
    env:
      CC: '{prefix}/tools/clang'
      CXX: '{prefix}/tools/clang++'
      FC: '{prefix}/tools/gfortran'
      CUDAHOSTCXX: $CXX
      NVCC_PREPEND_FLAGS: -ccbin=$CXX
    paths: *paths
    probes: { <<: *probes, compiler: $CXX -dumpversion }
  - { <<: *clang, versions: [16], pins: ['gcc_impl_{platform}=12'], note: with gfortran and libstdc++ 12 }
  - { <<: *clang, versions: [17, 18], pins: ['gcc_impl_{platform}=13'], note: with gfortran and libstdc++ 13 }
  - { <<: *clang, versions: [19, 20], pins: ['gcc_impl_{platform}=14'], note: with gfortran and libstdc++ 14 }

  - axis: compiler
    name: system
    provider: system
    note: the base's CC, CXX and FC, or else its gcc, g++ and gfortran
    env:
      CC: ${CC:-$(command -v gcc || echo cc)}
      CXX: ${CXX:-$(command -v g++ || echo c++)}
      CUDAHOSTCXX: ${CUDAHOSTCXX:-$CXX}
    setup: if [[ -z $FC ]] && FC=$(command -v gfortran); then export FC; fi
    probes: *probes
