# Builds and tests the addon for every platform, and assembles and publishes the release. See docs/releasing.md.
name: CI

on:
  push:
    branches: [main]
    tags: ['v*']
  pull_request:
  workflow_dispatch:

permissions:
  contents: read

concurrency:
  group: ${{ github.workflow }}-${{ github.ref }}
  cancel-in-progress: true

env:
  MACOSX_DEPLOYMENT_TARGET: '11.0'

jobs:
  lint:
    runs-on: ubuntu-24.04
    timeout-minutes: 20
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-node@v5
        with:
          node-version: 20
      - run: npm ci --ignore-scripts
      - run: node scripts/build-wasm.js --check
      - run: npm run lint

  addon:
    name: ${{ matrix.target }}
    runs-on: ${{ matrix.runner }}
    timeout-minutes: 90
    strategy:
      fail-fast: false
      matrix:
        # dsh: DSH has a build for the platform. image: the system with the C library to be supported.
        include:
          - { target: x86_64-pc-windows-msvc, runner: windows-2025, dsh: true }
          - { target: aarch64-apple-darwin, runner: macos-15, dsh: true }
          - { target: x86_64-apple-darwin, runner: macos-15-intel, dsh: true }
          - target: x86_64-unknown-linux-gnu
            runner: ubuntu-24.04
            dsh: true
            glibc: '.2.28'
            image: almalinux:8
          - target: aarch64-unknown-linux-gnu
            runner: ubuntu-24.04-arm
            dsh: true
            glibc: '.2.28'
            image: almalinux:8
          - { target: x86_64-unknown-linux-musl, runner: ubuntu-24.04, image: 'node:20-alpine' }
          - { target: aarch64-unknown-linux-musl, runner: ubuntu-24.04-arm, image: 'node:20-alpine' }
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-node@v5
        with:
          node-version: 24
      - uses: actions/setup-python@v6
        with:
          python-version: '3.12'
      - run: rustup target add ${{ matrix.target }}
      - run: npm ci --ignore-scripts

      - name: Build
        if: runner.os != 'Linux'
        run: node scripts/build.js --target ${{ matrix.target }}
      - name: Build against the chosen C library
        if: runner.os == 'Linux'
        run: |
          pip install cargo-zigbuild==0.24.1 ziglang==0.17.1
          node scripts/build.js --target ${{ matrix.target }}${{ matrix.glibc }} --cross-compile
      - name: Check that the committed typings are current
        run: git diff --exit-code js/addon.d.ts
      - uses: actions/upload-artifact@v4
        with:
          name: addon-${{ matrix.target }}
          path: native/*.node*
          if-no-files-found: error

      - name: Test the addon on ${{ matrix.image || 'another C library' }}
        if: matrix.image
        # AlmaLinux has no Node, and borrows the runner's. Alpine's own comes first on PATH.
        run: |
          docker run --rm --volume "$PWD:/checkout" --workdir /checkout \
            --volume "$(command -v node):/usr/bin/node:ro" ${{ matrix.image }} \
            node scripts/test.js tests/addon tests/install/loader \
            cli/bad-input cli/formats cli/incidents cli/options cli/study
      - name: Test the crate
        if: matrix.dsh
        run: cargo test --locked
      - name: Install a browser
        if: matrix.dsh
        shell: bash
        run: |
          npx playwright-core install --with-deps chromium
          echo "CHROMIUM=$(node -p "require('playwright-core').chromium.executablePath()")" >> "$GITHUB_ENV"
      - name: Test on real DSH releases
        if: matrix.dsh
        env:
          DSH_UNLOOP_TEST_ALL: 1
        run: node scripts/test.js
      - name: Test the ways to install, and what reaches the system on the WebAssembly build
        if: matrix.dsh
        run: node scripts/test.js --wasm
      - name: Test the hosts and the web UI again, on the WebAssembly build
        if: matrix.dsh
        env:
          DSH_UNLOOP_BUILD: wasm
        run: node scripts/test.js tests/host tests/web

  assemble:
    needs: [lint, addon]
    runs-on: ubuntu-24.04
    timeout-minutes: 10
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-node@v5
        with:
          node-version: 24
      - run: npm ci --ignore-scripts
      - uses: actions/download-artifact@v5
        with:
          pattern: addon-*
          merge-multiple: true
          path: ${{ runner.temp }}/binaries
      - name: Assemble
        run: |
          node scripts/assemble.js "$RUNNER_TEMP/binaries" "$RUNNER_TEMP/release" \
            --repository "$GITHUB_SERVER_URL/$GITHUB_REPOSITORY"
      - name: Install the tarball, and load each build without the other
        working-directory: ${{ runner.temp }}
        run: |
          npm install --prefix trial ./release/*.tgz
          DSH_UNLOOP_BUILD=wasm trial/node_modules/.bin/dsh-unloop --version
          rm -r trial/node_modules/dsh-unloop/wasm
          trial/node_modules/.bin/dsh-unloop --version
      - uses: actions/upload-artifact@v4
        with:
          name: release
          path: ${{ runner.temp }}/release/*.tgz
          if-no-files-found: error

  draft:
    if: github.ref_type == 'tag'
    needs: assemble
    runs-on: ubuntu-24.04
    timeout-minutes: 10
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v5
        with:
          name: release
      - name: Draft a GitHub release, if the tag names the package's version
        env:
          GH_TOKEN: ${{ github.token }}
          GH_REPO: ${{ github.repository }}
        run: gh release create "$GITHUB_REF_NAME" "dsh-unloop-${GITHUB_REF_NAME#v}.tgz" --draft --generate-notes

  publish:
    # Off until a maintainer sets this repository variable.
    if: vars.PUBLISH_TO_NPM == 'true'
    needs: draft
    runs-on: ubuntu-24.04
    timeout-minutes: 10
    permissions:
      # npm takes the workflow's identity in place of a token, and signs the provenance with it.
      id-token: write
    steps:
      - uses: actions/setup-node@v5
        with:
          node-version: 24
      - uses: actions/download-artifact@v5
        with:
          name: release
      - run: npm publish "./dsh-unloop-${GITHUB_REF_NAME#v}.tgz" --provenance --access public
