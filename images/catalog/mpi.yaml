x-probes: &probes
  mpi: mpirun --version
  mpicc: behind "$CC" mpicc
  mpicxx: behind "$CXX" mpicxx
  mpif90: '[[ -z $FC ]] || ! command -v mpif90 >/dev/null || behind "$FC" mpif90'

# A cell has fewer cores than a test may have ranks, and no ssh. Open MPI 4 and 5 spell these settings differently.
x-openmpi-env: &openmpi-env
  OMPI_CC: $CC
  OMPI_CXX: $CXX
  OMPI_FC: ${FC:-gfortran}
  OMPI_MCA_rmaps_base_oversubscribe: 1
  PRTE_MCA_rmaps_default_mapping_policy: ':oversubscribe'
  OMPI_MCA_plm_rsh_agent: 'false'
  PRTE_MCA_plm_ssh_agent: 'false'
  # Cells share the machine, and would all bind their ranks to its first cores, and spin there as they wait.
  OMPI_MCA_hwloc_base_binding_policy: none
  PRTE_MCA_hwloc_default_binding_policy: none
  OMPI_MCA_mpi_yield_when_idle: 1

x-mpich-env: &mpich-env { MPICH_CC: $CC, MPICH_CXX: $CXX, MPICH_FC: '${FC:-gfortran}' }

x-mpi: &mpi
  axis: mpi
  provider: conda
  # Without ICU, hwloc's libxml2 is 45 MB smaller and needs no libstdc++.
  pins: [icu<0a0]
  omit: ['lib/ucc/*_@(cuda|nccl)*', lib/ucx/*perftest*]
  script: mpi.sh
  files: [prefix.sh]
  paths:
    PATH: ['{prefix}/bin']
    LD_LIBRARY_PATH: ['{prefix}/runtime']
    PKG_CONFIG_PATH: ['{prefix}/lib/pkgconfig']
  probes: *probes

# HWLOC_LIBXML keeps hwloc from calling a libxml2 that came with the target's packages.
toolchains:
  - <<: *mpi
    name: openmpi
    versions: [3.1, 4.0, 4.1, 5.0]
    conda: ['openmpi={version}', patchelf]
    env: &conda-openmpi-env { <<: *openmpi-env, MPI_HOME: '{prefix}', HWLOC_LIBXML: 0 }
    constrains: ['openmpi={version}', mpich<0a0, mvapich<0a0, impi_rt<0a0]
    substitutes:
      fftw: fftw=*=mpi_openmpi_*
      h5py: h5py=*=mpi_openmpi_*
      hdf5: hdf5=*=mpi_openmpi_*
    overrides:
      3.1: { note: "has the C++ bindings; its mpi.mod is gfortran 7's, so Fortran must use mpif.h" }
      # A cell has no fabric, so ranks talk through shared memory with or without these. They spare each launch the 1.4 s
      # that libfabric takes to give up, and that UCX takes to patch the C library's code.
      5.0:
        env: { <<: *conda-openmpi-env, OMPI_MCA_btl: ^ofi, OMPI_MCA_mtl: ^ofi, UCX_MEM_MMAP_HOOK_MODE: reloc }
  - <<: *mpi
    name: mpich
    versions: [3.4, 4.0, 4.1, 4.2, 4.3, 5.0]
    conda: ['mpich={version}', patchelf]
    env: { <<: *mpich-env, MPI_HOME: '{prefix}', HWLOC_LIBXML: 0 }
    constrains: ['mpich={version}', openmpi<0a0, mvapich<0a0, impi_rt<0a0]
    substitutes:
      fftw: fftw=*=mpi_mpich_*
      h5py: h5py=*=mpi_mpich_*
      hdf5: hdf5=*=mpi_mpich_*
    overrides:
      3.4: &old-mpich { note: these builds have no mpi_f08 module, script: mpich.sh, files: [mpi.sh, prefix.sh] }
      4.0: *old-mpich
      4.1: { script: mpich.sh, files: [mpi.sh, prefix.sh] }
      5.0:
        note: 5.0.0, since the mpi.mod of later builds needs gfortran 15; mpich-5.0.2 asks for one of those
        pins: [icu<0a0, mpich<5.0.1]
  - axis: mpi
    name: system
    provider: system
    note: the base's mpicc and mpirun
    env: { <<: [*openmpi-env, *mpich-env] }
    # Debian's wrappers count on the compiler to search the base's libraries, which a mounted one does not.
    setup: |
      if [[ $CC == /opt/compatrix/* && $(command -v mpicc) == /usr/bin/* && -d /usr/lib/$HOSTTYPE-linux-gnu ]]; then
        export OMPI_LDFLAGS=-L/usr/lib/$HOSTTYPE-linux-gnu
        export LD_LIBRARY_PATH=$LD_LIBRARY_PATH:/usr/lib/$HOSTTYPE-linux-gnu
      fi
    probes: *probes
