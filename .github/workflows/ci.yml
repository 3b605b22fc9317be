name: CI

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  checks:
    runs-on: ubuntu-latest
    timeout-minutes: 90
    container:
      # Debian 12's glibc is old enough for the Gradescope autograder, and Debian packages Chromium.
      image: rust:1.95-bookworm
      # Some tests start gVisor or a namespace of their own, which Docker's default profile refuses.
      options: --privileged --init
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      # The checkout belongs to the runner's user, and the container runs as root.
      - run: git config --global --add safe.directory "$GITHUB_WORKSPACE"
      - run: .ci/run
