version: "2"

linters:
  default: none
  # go vet runs beside this, so govet would only repeat it.
  enable: [depguard, errcheck, errorlint, ineffassign, lll, misspell, staticcheck, unused]
  settings:
    lll: {line-length: 120, tab-width: 4}
    staticcheck:
      dot-import-whitelist: [github.com/onsi/ginkgo/v2, github.com/onsi/gomega]
    errcheck:
      exclude-functions: [fmt.Fprint, fmt.Fprintf, fmt.Fprintln]
    depguard:
      rules:
        the-bottom-imports-nothing-above-it:
          files: ["**/internal/**", "**/manifests/**", "!**/framework/**"]
          deny:
            - pkg: github.com/ocp-repro/ocp-repro/framework
              desc: internal and manifests are the bottom of the program
        only-programs-import-programs-and-the-lab:
          files:
            - "**/framework/**"
            - "**/reproducers/**"
            - "!**/framework/{cli,suite,lab}/**"
            - "!**/framework/internal/{launch,engine,presubmit}/**"
            - "!$test"
          deny:
            - pkg: github.com/ocp-repro/ocp-repro/framework/internal/lab$
              desc: a spec must not be able to tell a lab from a real hub
            - pkg: github.com/ocp-repro/ocp-repro/framework/internal/lab/
              desc: a spec must not be able to tell a lab from a real hub
            - {pkg: github.com/ocp-repro/ocp-repro/framework/cli, desc: imports run down from the programs}
            - {pkg: github.com/ocp-repro/ocp-repro/framework/suite, desc: imports run down from the programs}
            - {pkg: github.com/ocp-repro/ocp-repro/framework/internal/launch, desc: imports run down from the programs}
            - {pkg: github.com/ocp-repro/ocp-repro/framework/internal/engine, desc: imports run down from the programs}
            - pkg: github.com/ocp-repro/ocp-repro/framework/internal/supervisor
              desc: imports run down from the programs
        only-programs-and-bugs-import-the-runner:
          files:
            - "**/framework/**"
            - "!**/framework/{cli,suite}/**"
            - "!**/framework/internal/{launch,supervisor,engine,presubmit,recording}/**"
            - "!**/framework/bare/describe.go"
            - "!$test"
          deny:
            - pkg: github.com/ocp-repro/ocp-repro/framework/spec
              desc: the lab and the topologies are below the runner
        the-framework-knows-no-bug:
          files: ["**/framework/**", "**/internal/**", "**/manifests/**"]
          deny:
            - pkg: github.com/ocp-repro/ocp-repro/reproducers
              desc: the framework, and above all the lab, must not know a bug
        only-entry-points-import-the-list-of-bugs:
          files: ["**/framework/**", "**/reproducers/**", "**/internal/**", "**/manifests/**"]
          deny:
            - {pkg: github.com/ocp-repro/ocp-repro/e2e, desc: imports run down from the entry points}
  exclusions:
    presets: [std-error-handling]
    rules:
      # A struct's tag cannot be wrapped.
      - {linters: [lll], source: '`key:"'}

formatters:
  enable: [gofmt, golines]
  settings:
    golines: {max-len: 120, tab-len: 4, shorten-comments: true, reformat-tags: false}

issues:
  max-issues-per-linter: 0
  max-same-issues: 0
