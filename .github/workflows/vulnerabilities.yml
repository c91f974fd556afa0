name: vulnerabilities
on:
  push:
    branches: [main]
  pull_request:
  schedule:
    - cron: "17 5 * * *" # advisories come whether or not the code changes
permissions:
  contents: read
jobs:
  govulncheck:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-go@v5
        with:
          go-version: stable
      - run: .ci/vulnerabilities
