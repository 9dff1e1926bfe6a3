name: bundle

on:
  push:
    tags: ["*"]
  pull_request:
    paths: [bundle/**, pyproject.toml, .github/workflows/bundle.yml]
  workflow_dispatch:

permissions:
  contents: read

jobs:
  bundle:
    strategy:
      fail-fast: false
      matrix:
        # A Linux bundle needs a C library as new as the one that it was built on.
        os: [ubuntu-24.04, windows-latest, macos-latest]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 30
    defaults:
      run:
        shell: bash
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: "3.12"
      - name: Install Qt's system libraries, which the bundle takes along
        if: runner.os == 'Linux'
        run: |
          sudo apt-get update
          sudo apt-get install -y libegl1 libgl1 libfontconfig1 libdbus-1-3 libxkbcommon-x11-0 \
            libxcb-cursor0 libxcb-icccm4 libxcb-keysyms1 libxcb-shape0
      - run: pip install ".[bundle]"
      - run: pyinstaller --noconfirm bundle/wvexplorer.spec
      - run: python bundle/check.py
      # An artifact would lose links and the right to execute.
      - name: Pack it
        working-directory: dist
        run: |
          mkdir packed
          case $RUNNER_OS in
            Linux) tar czf packed/wvexplorer-linux.tar.gz wvexplorer ;;
            macOS) ditto -c -k --keepParent wvexplorer.app packed/wvexplorer-macos.zip ;;
            Windows) mv wvexplorer packed/ ;;
          esac
      - uses: actions/upload-artifact@v4
        with:
          name: wvexplorer-${{ runner.os }}
          path: dist/packed
