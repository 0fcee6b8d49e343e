# Copy to .github/workflows/shadows.yml, and set the three values under `env`.
# Set the repository variable OMNISHADOW_IMAGE to an image of Debian 12 with GCC 16 and CMake 4.4.
name: shadows
on: [push, pull_request]

permissions:
  contents: read

env:
  OMNISHADOW_URL: ${{ vars.OMNISHADOW_URL }} # Where you clone omnishadow from.
  OMNISHADOW_REF: main # Best a tag.
  SCENES: scenes/*.toml # Yours. Their goldens are in golden/, made by `omnishadow golden`.

defaults:
  run:
    shell: bash

jobs:
  package:
    runs-on: ubuntu-latest
    container: ${{ vars.OMNISHADOW_IMAGE }}
    steps:
      - run: apt-get update && apt-get install -y --no-install-recommends ca-certificates git
      - run: git clone --depth 1 --branch "$OMNISHADOW_REF" "$OMNISHADOW_URL" omnishadow
      - run: omnishadow/scripts/package
      - uses: actions/upload-artifact@v4
        with:
          name: omnishadow-deb
          path: omnishadow/build/*.deb

  validate:
    needs: package
    runs-on: ubuntu-latest
    container: debian:12
    strategy:
      fail-fast: false
      matrix:
        api: [gl, gles3.0]
    steps:
      - uses: actions/checkout@v4
      - uses: actions/download-artifact@v4
        with:
          name: omnishadow-deb
      - run: apt-get update && apt-get install -y --no-install-recommends ./omnishadow_*.deb
      - run: |
          # shellcheck disable=SC2086 # SCENES holds patterns.
          omnishadow validate $SCENES --api ${{ matrix.api }}
      - if: ${{ !cancelled() }}
        run: if [ -f out/summary.md ]; then cat out/summary.md >> "$GITHUB_STEP_SUMMARY"; fi
      - if: ${{ !cancelled() }}
        uses: actions/upload-artifact@v4
        with:
          name: shadows-${{ matrix.api }}
          path: out
