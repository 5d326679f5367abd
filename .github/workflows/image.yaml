# Builds the add-on's image on both architectures. Where addon/config.yaml names an `image`, a push to main publishes
# each version once, to a registry that accepts the workflow's token.
name: Image

on:
  pull_request:
    paths: ["addon/**", ".github/workflows/image.yaml"]
  push:
    branches: [main]
    paths: ["addon/**"]

permissions:
  contents: read
  packages: write

jobs:
  plan:
    runs-on: ubuntu-24.04
    outputs:
      version: ${{ steps.add-on.outputs.version }}
      registry: ${{ steps.add-on.outputs.registry }}
      tag: ${{ steps.add-on.outputs.tag }} # empty, unless it is to be published
    steps:
      - uses: actions/checkout@v4
      - id: add-on
        run: |
          version=$(yq .version addon/config.yaml)
          image=$(yq '.image // ""' addon/config.yaml)
          echo "version=$version" >>"$GITHUB_OUTPUT"
          if [[ $GITHUB_EVENT_NAME == push && -n $image ]] && ! docker manifest inspect "$image:$version"; then
            printf '%s\n' "registry=${image%%/*}" "tag=$image:$version" >>"$GITHUB_OUTPUT"
          fi

  build:
    needs: plan
    strategy:
      matrix:
        include:
          - {arch: amd64, runner: ubuntu-24.04}
          - {arch: aarch64, runner: ubuntu-24.04-arm}
    runs-on: ${{ matrix.runner }}
    env:
      ARCH: ${{ matrix.arch }}
      VERSION: ${{ needs.plan.outputs.version }}
      TAG: ${{ needs.plan.outputs.tag }}
    steps:
      - uses: actions/checkout@v4
      - run: docker build --build-arg "BUILD_VERSION=$VERSION" --build-arg "BUILD_ARCH=$ARCH" --tag ornimetrics addon
      - name: Name the sample bird
        run: docker run --rm --volume "$PWD/tests/station/in_image.py:/in_image.py" ornimetrics python3 /in_image.py
      - name: Import HailoRT
        if: matrix.arch == 'aarch64'
        run: docker run --rm ornimetrics python3 -c "import hailo_platform"
      - if: env.TAG
        uses: docker/login-action@v3
        with:
          registry: ${{ needs.plan.outputs.registry }}
          username: ${{ github.actor }}
          password: ${{ github.token }}
      - if: env.TAG
        run: docker tag ornimetrics "$TAG-$ARCH" && docker push "$TAG-$ARCH"

  publish:
    if: needs.plan.outputs.tag
    needs: [plan, build]
    runs-on: ubuntu-24.04
    env:
      TAG: ${{ needs.plan.outputs.tag }}
    steps:
      - uses: docker/login-action@v3
        with:
          registry: ${{ needs.plan.outputs.registry }}
          username: ${{ github.actor }}
          password: ${{ github.token }}
      - run: docker buildx imagetools create --tag "$TAG" --tag "${TAG%:*}:latest" "$TAG-amd64" "$TAG-aarch64"
