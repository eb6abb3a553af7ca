# This workflow has never been run: it is only linted. It makes a draft, and publishing that is the owner's to do.
name: Release

on:
  push:
    tags: ['v*']

permissions:
  contents: write

jobs:
  draft:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-node@v4
        with: { node-version: 20, cache: npm }
      # Assistants update a plugin only when its version changes.
      - run: test "$GITHUB_REF_NAME" = "v$(node -p 'require("./package.json").version')"
      - run: npm ci
      - run: npm run package
      - run: npm pack
      - run: zip -qr handshake-marketplace.zip marketplace
      - run: gh release create "$GITHUB_REF_NAME" --draft --verify-tag --notes '' ./*.vsix ./*.tgz handshake-marketplace.zip
        env:
          GH_TOKEN: ${{ github.token }}
