name: Build, test and release

on:
  push:
    branches: [main]
    tags: ['v*', '!v*-built']
  pull_request:

permissions:
  contents: read

defaults:
  run:
    shell: bash

jobs:
  check:
    runs-on: ubuntu-24.04
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-node@v5
        with: { node-version: 26 }
      - uses: Swatinem/rust-cache@v2
      - run: bash .ci/run

  # The Linux binaries are cross-built, because a native build needs the runner's much newer glibc.
  build-linux:
    runs-on: ubuntu-24.04
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-node@v5
        with: { node-version: 26 }
      - run: npm ci --ignore-scripts
      - run: node scripts/release/index.ts --platform linux-x64-gnu linux-arm64-gnu
      - uses: actions/upload-artifact@v4
        with:
          name: binary-linux-gnu
          path: .release/binaries/*.node
          include-hidden-files: true
          if-no-files-found: error

  build-native:
    strategy:
      fail-fast: false
      matrix:
        os: [macos-15, macos-15-intel, windows-2025]
    runs-on: ${{ matrix.os }}
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-node@v5
        with: { node-version: 26 }
      - uses: Swatinem/rust-cache@v2
      - run: npm run build
      - run: cargo test --release
      - uses: actions/upload-artifact@v4
        with:
          name: binary-${{ matrix.os }}
          path: '*.node'
          if-no-files-found: error

  build-musl:
    runs-on: ubuntu-24.04
    container: node:26-alpine
    defaults:
      run:
        shell: sh
    env:
      # An addon must share the C library of the Node that loads it.
      RUSTFLAGS: -C target-feature=-crt-static
    steps:
      - run: apk add --no-cache bash build-base chromium font-noto-cjk git rustup
      - run: rustup-init -y --profile minimal && echo "$HOME/.cargo/bin" >> "$GITHUB_PATH"
      - uses: actions/checkout@v5
      - run: npm test
      - uses: actions/upload-artifact@v4
        with:
          name: binary-linux-musl
          path: '*.node'
          if-no-files-found: error

  # Runs the very binaries that would be published.
  test:
    needs: [build-linux, build-native]
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-24.04, ubuntu-24.04-arm, macos-15, macos-15-intel, windows-2025]
    runs-on: ${{ matrix.os }}
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-node@v5
        with: { node-version: 26 }
      - uses: actions/download-artifact@v5
        with: { pattern: binary-*, merge-multiple: true }
      - if: matrix.os == 'ubuntu-24.04-arm'
        run: sudo apt-get update && sudo apt-get install -y chromium-browser
      - run: npm ci --ignore-scripts && npm rebuild pnpm && node scripts/build-bundles.ts && npm run install:hosts
      - run: node --experimental-vm-modules node_modules/jest/bin/jest.js

  publish:
    if: startsWith(github.ref, 'refs/tags/v')
    needs: [check, test, build-musl]
    runs-on: ubuntu-24.04
    permissions:
      contents: write
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-node@v5
        with: { node-version: 26 }
      - uses: actions/download-artifact@v5
        with: { pattern: binary-*, merge-multiple: true, path: binaries }
      - run: test "$GITHUB_REF_NAME" = "v$(node -p "require('./package.json').version")"
      - run: npm ci --ignore-scripts
      - run: |
          git config user.name 'github-actions[bot]'
          git config user.email '41898282+github-actions[bot]@users.noreply.github.com'
          node scripts/release/index.ts --binaries binaries --tag
      - name: Publish the platform packages, then the main one
        env:
          NPM_TOKEN: ${{ secrets.NPM_TOKEN }}
        run: |
          npm config set "$(npm config get registry | sed 's/^https://'):_authToken" "$NPM_TOKEN"
          for platform in npm/*; do
            npm publish "./.release/dsh-sourcebook-${platform#npm/}-${GITHUB_REF_NAME#v}.tgz"
          done
          npm publish "./.release/dsh-sourcebook-${GITHUB_REF_NAME#v}.tgz"
      - name: Publish the built tag and the standalone tarball
        env:
          GH_TOKEN: ${{ github.token }}
        run: |
          git push origin "$GITHUB_REF_NAME-built"
          gh release create "$GITHUB_REF_NAME" --notes-file CHANGELOG.md .release/dsh-sourcebook-standalone-*.tgz
