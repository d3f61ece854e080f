x-probes: &probes
  cuda: '[[ $(nvcc --version) =~ V[0-9][0-9.]* ]] && echo "$BASH_REMATCH"'
  nvcc-host: behind_nvcc

toolchains:
  - &cuda
    axis: cuda
    versions: [12.0, 12.1, 12.2, 12.3, 12.4, 12.5, 12.6, 12.8, 12.9, 13.0, 13.1, 13.2, 13.3]
    provider: conda
    conda: ['cuda-version={version}', cuda-nvcc-impl, cuda-cudart-dev, cuda-driver-dev, cuda-profiler-api]
    # The toolkit runs on any base's libstdc++.
    without: [libgcc, libgcc-ng, libstdcxx, libstdcxx-ng, libgomp, _openmp_mutex]
    extras:
      cublas: [libcublas-dev]
      cufft: [libcufft-dev]
      cuobjdump: [cuda-cuobjdump, cuda-nvdisasm]
      cupti: [cuda-cupti-dev]
      curand: [libcurand-dev]
      cusolver: [libcusolver-dev, libcublas-dev, libcusparse-dev]
      cusparse: [libcusparse-dev]
      npp: [libnpp-dev]
      nvjitlink: [libnvjitlink-dev]
      nvjpeg: [libnvjpeg-dev]
      nvml: [cuda-nvml-dev]
      nvrtc: [cuda-nvrtc-dev]
      nvtx: [cuda-nvtx-dev]
    constrains: ['cuda-version={version}']
    script: cuda.sh
    files: [nvcc.sh, prefix.sh]
    cacheable: steps
    vendor: nvidia
    env: { CUDA_HOME: '{prefix}', CUDA_PATH: '{prefix}', CUDACXX: '{prefix}/bin/nvcc' }
    paths:
      PATH: ['{prefix}/bin', '{prefix}/nvvm/bin']
      CPATH: ['{prefix}/include']
      LIBRARY_PATH: ['{prefix}/lib64', '{prefix}/lib64/stubs']
      LD_LIBRARY_PATH: ['{prefix}/lib64']
    probes: *probes
    # The compilers are the limits in crt/host_config.h. The driver is the oldest that runs native code.
    overrides:
      12.0:
        note: has no cuda_profiler_api.h and no libcuda stub
        conda: ['cuda-version={version}', cuda-nvcc-impl, cuda-cudart-dev]
        supports: { compilers: { gcc: 12, clang: 14 }, sm: [50, 90], driver: 525 }
      12.1: { supports: { compilers: { gcc: 12, clang: 15 }, sm: [50, 90], driver: 525 } }
      12.2: { supports: { compilers: { gcc: 12, clang: 15 }, sm: [50, 90], driver: 525 } }
      12.3: { supports: { compilers: { gcc: 12, clang: 16 }, sm: [50, 90], driver: 525 } }
      12.4: { supports: { compilers: { gcc: 13, clang: 17 }, sm: [50, 90], driver: 525 } }
      12.5: { supports: { compilers: { gcc: 13, clang: 17 }, sm: [50, 90], driver: 525 } }
      12.6: { supports: { compilers: { gcc: 13, clang: 18 }, sm: [50, 90], driver: 525 } }
      12.8: { supports: { compilers: { gcc: 14, clang: 19 }, sm: [50, 120], driver: 525 } }
      12.9: { supports: { compilers: { gcc: 14, clang: 19 }, sm: [50, 121], driver: 525 } }
      13.0: { supports: { compilers: { gcc: 15, clang: 20 }, sm: [75, 121], driver: 580 } }
      13.1: { supports: { compilers: { gcc: 15, clang: 21 }, sm: [75, 121], driver: 580 } }
      13.2: { supports: { compilers: { gcc: 15, clang: 21 }, sm: [75, 121], driver: 580 } }
      13.3:
        note: has no cuda_profiler_api.h
        conda: ['cuda-version={version}', cuda-nvcc-impl, cuda-cudart-dev, cuda-driver-dev]
        supports: { compilers: { gcc: 15, clang: 21 }, sm: [75, 121], driver: 580 }

  - <<: *cuda
    versions: [11.8]
    provider: script
    note: Debian's, an 860 MB download; x86-64, glibc 2.34 or newer, and no optional parts
    conda: []
    extras: {}
    script: cuda-debian.sh
    files: [cuda.sh, nvcc.sh, prefix.sh]
    supports: { compilers: { gcc: 11, clang: 14 }, sm: [35, 90], driver: 450 }
    overrides: {}

  - axis: cuda
    name: system
    provider: system
    note: the base's toolkit, at CUDA_HOME, on PATH or in /usr/local/cuda
    vendor: nvidia
    extras:
      {
        cublas: [],
        cufft: [],
        cuobjdump: [],
        cupti: [],
        curand: [],
        cusolver: [],
        cusparse: [],
        npp: [],
        nvjitlink: [],
        nvjpeg: [],
        nvml: [],
        nvrtc: [],
        nvtx: [],
      }
    setup: |
      CUDA_HOME=${CUDA_HOME:-$(realpath -m "$(command -v nvcc || echo /usr/local/cuda/bin/nvcc)/../..")}
      export CUDA_HOME CUDA_PATH=$CUDA_HOME CUDACXX=$CUDA_HOME/bin/nvcc
      if [[ $CUDA_HOME != /usr ]]; then
        export PATH=$CUDA_HOME/bin:$PATH CPATH=${CPATH:+$CPATH:}$CUDA_HOME/include
        export LIBRARY_PATH=${LIBRARY_PATH:+$LIBRARY_PATH:}$CUDA_HOME/lib64:$CUDA_HOME/lib64/stubs
        export LD_LIBRARY_PATH=${LD_LIBRARY_PATH:+$LD_LIBRARY_PATH:}$CUDA_HOME/lib64
      fi
    probes: *probes
