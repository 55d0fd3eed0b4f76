name: Build

on:
  push:
    branches: [main]
    tags: ["v*"]
  pull_request:

permissions:
  contents: read

defaults:
  run:
    shell: bash

jobs:
  check:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v6
      - run: rustup update stable
      - run: .ci/run

  package:
    strategy:
      matrix:
        include:
          # An older Linux, so that the programs run with older C libraries too.
          - { os: ubuntu-latest, container: "rust:bookworm" }
          - { os: macos-latest }
    runs-on: ${{ matrix.os }}
    container: ${{ matrix.container }}
    steps:
      - uses: actions/checkout@v6
      - if: runner.os == 'macOS'
        run: rustup update stable
      - run: scripts/package.sh native
      - if: runner.os == 'Linux'
        run: |
          apt-get update
          apt-get install -y gcc-mingw-w64-x86-64 zip
          rustup target add x86_64-pc-windows-gnu
          scripts/package.sh windows
      - uses: actions/upload-artifact@v7
        with:
          name: ${{ matrix.os }}
          path: target/packages/*

  # The tests run the very programs that a release would publish.
  test:
    needs: package
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-latest, windows-latest, macos-latest]
    runs-on: ${{ matrix.os }}
    steps:
      - uses: actions/checkout@v6
      - run: rustup update stable
      - uses: actions/download-artifact@v8
        with:
          path: packages
          merge-multiple: true
      - run: scripts/test-package.sh packages

  wheels:
    strategy:
      matrix:
        os: [ubuntu-latest, windows-latest, macos-latest]
    runs-on: ${{ matrix.os }}
    steps:
      - uses: actions/checkout@v6
      - uses: actions/setup-python@v6
        with:
          python-version: "3.12"
      - uses: PyO3/maturin-action@v1
        with:
          args: --release --locked --out wheels
      - run: pip install pytest wheels/*.whl
      - run: pytest -k "not native_signature"
      - uses: actions/upload-artifact@v7
        with:
          name: wheel-${{ matrix.os }}
          path: wheels/*

  web:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v6
      - run: rustup update stable && rustup target add wasm32-unknown-unknown
      - run: scripts/web.sh && npm pack ./target/npm
      - uses: actions/upload-artifact@v7
        with:
          name: npm
          path: kagetsu-*.tgz
      - if: vars.PAGES == 'true' && github.ref == 'refs/heads/main'
        uses: actions/upload-pages-artifact@v4
        with:
          path: target/site

  pages:
    if: vars.PAGES == 'true' && github.ref == 'refs/heads/main'
    needs: [check, web]
    runs-on: ubuntu-latest
    environment: github-pages
    permissions:
      pages: write
      id-token: write
    steps:
      - uses: actions/deploy-pages@v4

  release:
    if: github.ref_type == 'tag'
    needs: [check, test, wheels, web]
    runs-on: ubuntu-latest
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v8
        with:
          merge-multiple: true
      - run: gh release create "$GITHUB_REF_NAME" --repo "$GITHUB_REPOSITORY" --generate-notes ./*
        env:
          GH_TOKEN: ${{ github.token }}
