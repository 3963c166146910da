name: Verify

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  verify:
    name: ${{ matrix.name }}
    runs-on: ubuntu-24.04
    timeout-minutes: 45
    strategy:
      fail-fast: false
      matrix:
        include:
          - name: All checks
            command: .ci/run
          - name: Testcontainers
            command: mvn --batch-mode --no-transfer-progress verify -Dquick -Dslow -Dcordon.test.database=testcontainers
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: actions/setup-java@v5
        with:
          distribution: temurin
          java-version: 17
          cache: maven
      - run: ${{ matrix.command }}
      - if: failure()
        uses: actions/upload-artifact@v4
        with:
          name: Test reports (${{ matrix.name }})
          path: |
            **/surefire-reports
            **/failsafe-reports
