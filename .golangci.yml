version: "2"

linters:
  default: none
  # go vet runs beside this, so govet would only repeat it.
  enable: [depguard, errcheck, errorlint, ineffassign, misspell, staticcheck, unused]
  settings:
    errcheck:
      exclude-functions: [fmt.Fprint, fmt.Fprintf, fmt.Fprintln]
    depguard:
      rules:
        only-entry-points-import-the-lab:
          files: ["**/framework/**", "**/reproducers/**", "!**/framework/lab/**", "!$test"]
          deny:
            - pkg: github.com/ocp-repro/ocp-repro/framework/lab$
              desc: a spec must not be able to tell a lab from a real hub
            - pkg: github.com/ocp-repro/ocp-repro/framework/lab/
              desc: a spec must not be able to tell a lab from a real hub
        the-framework-knows-no-bug:
          files: ["**/framework/**"]
          deny:
            - pkg: github.com/ocp-repro/ocp-repro/reproducers
              desc: the framework, and above all the lab, must not know a bug
        imports-run-one-way:
          files: ["**/framework/**", "**/reproducers/**"]
          deny:
            - pkg: github.com/ocp-repro/ocp-repro/e2e
              desc: imports run from the entry points to the reproducers to the framework
            - pkg: github.com/ocp-repro/ocp-repro/internal/cli
              desc: imports run from the entry points to the reproducers to the framework
  exclusions:
    presets: [std-error-handling]

formatters:
  enable: [gofmt]

issues:
  max-issues-per-linter: 0
  max-same-issues: 0
