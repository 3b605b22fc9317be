name: Release

# A tag such as v1.2.3 makes a draft release on GitHub. A manual run only keeps the files.
on:
  push:
    tags: ["v*"]
  workflow_dispatch:

permissions:
  contents: read

jobs:
  build:
    # Each architecture builds on its own hardware, since an emulator cannot test the sandbox.
    strategy:
      fail-fast: false
      matrix:
        include:
          - { arch: x86_64, runner: ubuntu-24.04 }
          - { arch: aarch64, runner: ubuntu-24.04-arm }
    runs-on: ${{ matrix.runner }}
    timeout-minutes: 60
    env:
      ARCH: ${{ matrix.arch }}
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - name: Check that the tag is the crate's version
        if: github.ref_type == 'tag'
        run: test "$GITHUB_REF_NAME" = "v$(cargo metadata --no-deps --format-version 1 | jq -r '.packages[0].version')"
      - name: Install maturin and zig
        run: |
          python3 -m venv target/tools
          target/tools/bin/pip install 'maturin[zig]'
          echo "$PWD/target/tools/bin" >>"$GITHUB_PATH"
      - run: maturin build --release --zig --compatibility manylinux_2_28 --out dist
      - run: .ci/test-wheel dist/*.whl
      - name: Pack the wheel's program as a plain binary
        run: |
          unzip -j dist/*.whl '*/scripts/mutagrade'
          chmod 755 mutagrade
          tar -czf "dist/mutagrade-$ARCH-linux.tar.gz" mutagrade LICENSE
      - run: maturin sdist --out dist
        if: matrix.arch == 'x86_64'
      - uses: actions/upload-artifact@v4
        with:
          name: ${{ matrix.arch }}
          path: dist

  draft:
    if: github.ref_type == 'tag'
    needs: build
    runs-on: ubuntu-24.04
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v5
        with:
          merge-multiple: true
      - run: sha256sum -- *.whl *.tar.gz >SHA256SUMS
      - run: gh release create "$GITHUB_REF_NAME" --draft --verify-tag --generate-notes ./*
        env:
          GH_TOKEN: ${{ github.token }}
          GH_REPO: ${{ github.repository }}
