# For a tag such as v0.1.0: builds the app and the command, and attaches them to a draft of a release.
name: Release

on:
  push:
    tags: ["v*"]

permissions:
  contents: read

defaults:
  run:
    shell: bash

jobs:
  app:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-node@v4
        with:
          node-version: 20
      - run: rustup toolchain install stable --profile minimal --target wasm32-unknown-unknown
      - run: app/build
      - run: zip -r ../rules-site.zip .
        working-directory: app/dist/site
      - uses: actions/upload-artifact@v4
        with:
          name: app
          if-no-files-found: error
          path: |
            app/dist/rules-site.zip
            app/dist/rules.html
            app/dist/*.tgz

  command:
    strategy:
      matrix:
        include:
          - { runner: ubuntu-22.04, target: x86_64-unknown-linux-gnu, program: rules }
          - { runner: macos-latest, target: aarch64-apple-darwin, program: rules }
          - { runner: macos-latest, target: x86_64-apple-darwin, program: rules }
          - { runner: windows-latest, target: x86_64-pc-windows-msvc, program: rules.exe }
    runs-on: ${{ matrix.runner }}
    env:
      TARGET: ${{ matrix.target }}
      PROGRAM: ${{ matrix.program }}
    steps:
      # The books are embedded, and must have the same bytes everywhere.
      - run: git config --global core.autocrlf false
      - uses: actions/checkout@v4
      - run: rustup toolchain install stable --profile minimal --target "$TARGET"
      - run: cargo build --locked --release --target "$TARGET"
      - name: Print a sheet
        if: matrix.target != 'x86_64-apple-darwin'
        run: '"target/$TARGET/release/$PROGRAM" sheet srd5 --character Bren'
      - name: Pack the program with its terms and those of the books
        run: |
          cp "target/$TARGET/release/$PROGRAM" .
          tar -czf "rules-$TARGET.tar.gz" "$PROGRAM" README.md LICENSE-* rulebooks/*/README.md rulebooks/*/LICENSE-*
      - uses: actions/upload-artifact@v4
        with:
          name: ${{ matrix.target }}
          if-no-files-found: error
          path: rules-${{ matrix.target }}.tar.gz

  release:
    needs: [app, command]
    runs-on: ubuntu-latest
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v4
        with:
          merge-multiple: true
          path: built
      - run: gh release create "$GITHUB_REF_NAME" built/* --draft --verify-tag --repo "$GITHUB_REPOSITORY"
        env:
          GH_TOKEN: ${{ github.token }}
