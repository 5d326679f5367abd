name: Test

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  test:
    runs-on: ubuntu-24.04
    timeout-minutes: 45
    # Debian has the browser and the footage that the tests use as ordinary packages.
    container:
      image: debian:12
      options: --init --shm-size 1g
    steps:
      - run: apt-get update && apt-get install --yes --no-install-recommends ca-certificates curl git
      - uses: actions/checkout@v4
      - uses: actions/cache@v4
        with:
          path: ~/.cache/ornimetrics/models
          key: models-${{ hashFiles('addon/ornimetrics/inference/packs/*') }}
      # With CI set a skipped test fails, and the labelled data is not in the repository.
      - run: env -u CI scripts/test
