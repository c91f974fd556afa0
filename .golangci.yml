version: "2"
run:
  timeout: 10m
linters:
  default: standard
  enable:
    - bodyclose
    - depguard
    - errorlint
    - gochecknoinits
    - gocritic
    - misspell
    - nolintlint
    - revive
    - unconvert
    - usestdlibvars
  settings:
    depguard:
      rules:
        shared-imports-nothing-above:
          files: ["${base-path}/shared/**"]
          deny:
            - pkg: github.com/askvalet/valet/worker
              desc: imports run functions → worker → shared
            - pkg: github.com/askvalet/valet/functions
              desc: imports run functions → worker → shared
        worker-imports-nothing-above:
          files: ["${base-path}/worker/**"]
          deny:
            - pkg: github.com/askvalet/valet/functions
              desc: imports run functions → worker → shared
    nolintlint:
      require-explanation: true
      require-specific: true
  exclusions:
    presets: [std-error-handling]
    rules:
      # A test server that cannot write to its client shows in the test's own assertions.
      - path: _test\.go
        linters: [errcheck]
        source: "(w\\.Write|io\\.WriteString|io\\.Copy)\\("
      # These responses are made in memory, and have no connection to give back.
      - path: egress/(body|decode)_test\.go
        linters: [bodyclose]
      # Such a key is input as a person might type it.
      - path: _test\.go
        linters: [gocritic]
        text: "mapKey: suspicious whitespace"
      # output ties a tool's arguments to its output type, and only the compiler uses it.
      - path: ^shared/
        linters: [unused]
        text: "\\.output is unused"
formatters:
  enable: [gofmt, goimports, golines]
  settings:
    golines:
      max-len: 120
      reformat-tags: false
  exclusions:
    # A test's table reads best with one case a line.
    paths: [_test\.go$]
issues:
  max-issues-per-linter: 0
  max-same-issues: 0
