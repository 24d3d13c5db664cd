# Publishes a tag such as v0.3.0: images for two architectures and the chart in the repository's
# package registry, and the files of dist/ on its release page.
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
  # On native runners, since each image starts its program to record an ahead-of-time cache.
  images:
    strategy:
      matrix:
        include:
          - {arch: amd64, runner: ubuntu-24.04}
          - {arch: arm64, runner: ubuntu-24.04-arm}
    runs-on: ${{ matrix.runner }}
    permissions:
      contents: read
      packages: write
    env:
      ARCH: ${{ matrix.arch }}
    steps:
      - uses: actions/checkout@v4
      - name: Check that the tag is the project's version
        run: |
          grep -Fx "appVersion: ${GITHUB_REF_NAME#v}" helm/rollcall/Chart.yaml
      - uses: docker/login-action@v3
        with:
          registry: ghcr.io
          username: ${{ github.actor }}
          password: ${{ github.token }}
      - name: Build and push
        run: |
          images=$(scripts/build-images)
          for image in $images; do
            name=ghcr.io/${GITHUB_REPOSITORY,,}/${image#*/}-$ARCH
            docker tag "$image" "$name"
            docker push "$name"
          done

  publish:
    needs: images
    runs-on: ubuntu-24.04
    permissions:
      contents: write
      packages: write
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-java@v4
        with: {distribution: temurin, java-version: "25"}
      - uses: azure/setup-helm@v4
      - uses: docker/login-action@v3
        with:
          registry: ghcr.io
          username: ${{ github.actor }}
          password: ${{ github.token }}
      - name: Build the jars, and a chart that names the published images
        run: |
          sed -i "s|rollcall\.local/|ghcr.io/${GITHUB_REPOSITORY,,}/|" helm/rollcall/values.yaml
          scripts/release
          tar -czf dist/maven.tar.gz -C dist --remove-files maven
      - name: Join each image's architectures under one tag
        run: |
          for target in registry-api nginx-controller demo; do
            name=ghcr.io/${GITHUB_REPOSITORY,,}/$target:${GITHUB_REF_NAME#v}
            docker buildx imagetools create --tag "$name" "$name-amd64" "$name-arm64"
          done
      - name: Publish the chart and the files
        env:
          GH_TOKEN: ${{ github.token }}
        run: |
          helm push dist/rollcall-*.tgz "oci://ghcr.io/${GITHUB_REPOSITORY,,}/charts"
          gh release create "$GITHUB_REF_NAME" --verify-tag --generate-notes dist/*
