# Builds the add-on's image on both architectures. A release publishes it too, once the repository has the variables
# REGISTRY (a registry that accepts the workflow's token) and IMAGE (the image's full name there).
name: Image

on:
  pull_request:
    paths: ["addon/**", ".github/workflows/image.yaml"]
  push:
    branches: [main]
    paths: ["addon/**"]
  release:
    types: [published]

permissions:
  contents: read
  packages: write

env:
  IMAGE: ${{ vars.IMAGE }}

jobs:
  build:
    strategy:
      matrix:
        include:
          - {arch: amd64, runner: ubuntu-24.04}
          - {arch: aarch64, runner: ubuntu-24.04-arm}
    runs-on: ${{ matrix.runner }}
    env:
      ARCH: ${{ matrix.arch }}
    outputs:
      version: ${{ steps.add-on.outputs.version }}
    steps:
      - uses: actions/checkout@v4
      - id: add-on
        run: sed -n 's/^version:./version=/p' addon/config.yaml | tee -a "$GITHUB_OUTPUT" "$GITHUB_ENV"
      - run: docker build --build-arg "BUILD_VERSION=${version:?}" --build-arg "BUILD_ARCH=$ARCH" --tag ornimetrics addon
      - name: Name the sample bird
        run: docker run --rm --volume "$PWD/tests/station/in_image.py:/in_image.py" ornimetrics python3 /in_image.py
      - name: Import HailoRT
        if: matrix.arch == 'aarch64'
        run: docker run --rm ornimetrics python3 -c "import hailo_platform"
      - if: github.event_name == 'release' && vars.IMAGE
        uses: docker/login-action@v3
        with:
          registry: ${{ vars.REGISTRY }}
          username: ${{ github.actor }}
          password: ${{ github.token }}
      - if: github.event_name == 'release' && vars.IMAGE
        run: docker tag ornimetrics "$IMAGE:${version:?}-$ARCH" && docker push "$IMAGE:$version-$ARCH"

  publish:
    if: github.event_name == 'release' && vars.IMAGE
    needs: build
    runs-on: ubuntu-24.04
    env:
      TAG: ${{ vars.IMAGE }}:${{ needs.build.outputs.version }}
    steps:
      - uses: docker/login-action@v3
        with:
          registry: ${{ vars.REGISTRY }}
          username: ${{ github.actor }}
          password: ${{ github.token }}
      - run: docker buildx imagetools create --tag "$TAG" --tag "$IMAGE:latest" "$TAG-amd64" "$TAG-aarch64"
