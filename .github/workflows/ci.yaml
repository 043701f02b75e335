name: CI

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  test:
    runs-on: ubuntu-24.04
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v5
        with:
          fetch-depth: 0 # The tests build the first release from history.
      - uses: actions/setup-go@v6
        with:
          go-version-file: go.mod
      - uses: actions/setup-node@v5
        with:
          node-version: 22
      - uses: mamba-org/setup-micromamba@v2
      - run: .ci/run
        env:
          MEMWEIR_TEST_CHROMIUM: google-chrome # Ubuntu's own Chromium is a snap.

  archives:
    runs-on: ubuntu-24.04
    timeout-minutes: 20
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-go@v6
        with:
          go-version-file: go.mod
      - run: scripts/release
      - uses: actions/upload-artifact@v4
        with:
          name: archives
          path: dist/

  action:
    runs-on: ubuntu-24.04
    timeout-minutes: 10
    steps:
      - uses: actions/checkout@v5
      - uses: ./
        env:
          MEMWEIR_EMBEDDER: none

  image:
    runs-on: ubuntu-24.04
    timeout-minutes: 20
    steps:
      - uses: actions/checkout@v5
      - run: docker build --tag memweir .
      - name: Start it without a network, and wait until it is healthy
        run: |
          docker run --detach --name memweir --network none --read-only --tmpfs /tmp --health-interval 1s memweir
          timeout 60 sh -c 'until docker inspect --format "{{.State.Health.Status}}" memweir | grep -qx healthy; do sleep 1; done'
      - name: Absorb, search by meaning, and check the server
        shell: bash
        run: |
          docker exec memweir memweir absorb "The nightly dump is written to cold storage" "Deploys are frozen on Fridays"
          docker exec memweir memweir search --json "where do backups go" | jq --exit-status '.results[0] | .id == 1 and .cosine > 0'
          docker exec memweir memweir contract live --base http://127.0.0.1:8920 --store default --token-file /data/admin.token --write
          docker exec memweir memweir doctor
      - if: failure()
        run: docker logs memweir
