name: Bundles

on:
  workflow_dispatch:
  push:
    tags: ["v*"]

permissions:
  contents: read

jobs:
  bundle:
    strategy:
      fail-fast: false
      matrix:
        include:
          # A Linux bundle needs the glibc of the system that built it, or a later one. An image outlasts its runner.
          - system: ubuntu-24.04
            image: ubuntu:22.04
          - system: macos-15
          - system: windows-2022
    runs-on: ${{ matrix.system }}
    container: ${{ matrix.image }}
    timeout-minutes: 90
    defaults:
      run:
        shell: bash
    steps:
      - name: Install a compiler and the libraries that Qt needs
        if: runner.os == 'Linux'
        env:
          DEBIAN_FRONTEND: noninteractive
        run: |
          apt-get update -q
          apt-get install -qy build-essential ca-certificates git libsqlite3-0 xauth xvfb fonts-dejavu-core libegl1 \
            libgl1 libglib2.0-0 libdbus-1-3 libfontconfig1 libxkbcommon0 libxkbcommon-x11-0 libxcb-cursor0 \
            libxcb-icccm4 libxcb-keysyms1 libxcb-shape0

      - uses: actions/checkout@v5
      - uses: actions/setup-python@v6
        with:
          python-version: "3.11"

      - name: Install the Vulkan SDK
        if: runner.os == 'Windows'
        shell: pwsh
        env:
          VERSION: 1.4.357.0
        run: |
          $installer = "$env:RUNNER_TEMP\vulkan.exe"
          curl.exe -fL -o $installer "https://sdk.lunarg.com/sdk/download/$env:VERSION/windows/vulkansdk-windows-X64-$env:VERSION.exe"
          Start-Process -Wait $installer "--accept-licenses --default-answer --confirm-command install"
          Add-Content $env:GITHUB_ENV "VULKAN_SDK=C:\VulkanSDK\$env:VERSION"
          Add-Content $env:GITHUB_PATH "C:\VulkanSDK\$env:VERSION\bin"

      - name: Build
        run: python packaging/build.py

      - name: Use it
        run: |
          python -m pip install --constraint constraints.txt openpyxl
          display=()
          if [ "$RUNNER_OS" = Linux ]; then display=(xvfb-run --auto-servernum); fi
          "${display[@]}" python packaging/check.py dist/counterpanel-*-*

      - uses: actions/upload-artifact@v4
        with:
          name: counterpanel-${{ runner.os }}
          path: dist/counterpanel-*-*
          if-no-files-found: error
