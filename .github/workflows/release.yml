# Builds the sdist, and from it a tested wheel for each system. They are kept as this run's
# artifacts. Nothing is published, as the name hashlife on PyPI belongs to another project.
name: Release

on:
  push:
    tags: ["v*"]
  workflow_dispatch:

permissions:
  contents: read

jobs:
  sdist:
    runs-on: ubuntu-24.04
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - run: pipx run build --sdist
      - uses: actions/upload-artifact@v4
        with:
          name: sdist
          path: dist/*.tar.gz

  wheels:
    needs: sdist
    strategy:
      fail-fast: false
      matrix:
        runner: [ubuntu-24.04, ubuntu-24.04-arm, macos-15, macos-15-intel, windows-2025]
    runs-on: ${{ matrix.runner }}
    timeout-minutes: 120
    steps:
      - uses: actions/download-artifact@v5
        with:
          name: sdist
      - uses: actions/setup-python@v6
        with:
          python-version: "3.13"
      # The sdist holds the configuration, in pyproject.toml, and the tests.
      - run: |
          python -m pip install 'cibuildwheel~=4.4'
          python -m cibuildwheel ./*.tar.gz
        shell: bash
      - uses: actions/upload-artifact@v4
        with:
          name: wheels-${{ matrix.runner }}
          path: wheelhouse/*.whl
