name: R CMD check

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  check:
    name: ${{ matrix.os }}, R ${{ matrix.r }}
    runs-on: ${{ matrix.os }}
    timeout-minutes: 60
    # gpufuse is untested on macOS and Windows, so a failure there informs and does not block.
    continue-on-error: ${{ matrix.os != 'ubuntu-latest' }}
    strategy:
      fail-fast: false
      matrix:
        include:
          - { os: ubuntu-latest, r: release }
          - { os: ubuntu-latest, r: "4.2" }
          - { os: macos-latest, r: release }
          - { os: windows-latest, r: release }
    env:
      # The check runs the quick part of the tests, as on CRAN.
      NOT_CRAN: "false"
    steps:
      - uses: actions/checkout@v4
      - name: Install OpenCL, with PoCL as the device
        if: runner.os == 'Linux'
        run: |
          sudo apt-get update
          sudo apt-get install -y ocl-icd-opencl-dev libclblast-dev libvkfft-dev pocl-opencl-icd
      - uses: r-lib/actions/setup-pandoc@v2
      - uses: r-lib/actions/setup-r@v2
        with:
          r-version: ${{ matrix.r }}
          use-public-rspm: true
      - uses: r-lib/actions/setup-r-dependencies@v2
        with:
          extra-packages: any::rcmdcheck
      - uses: r-lib/actions/check-r-package@v2
        with:
          args: c("--as-cran", "--no-manual")
          error-on: '"warning"'
      - name: Run the whole suite on PoCL
        if: runner.os == 'Linux'
        run: R_LIBS="$PWD/check/gpufuse.Rcheck" Rscript tools/test.R
        env:
          GPUFUSE_DEVICE: opencl
