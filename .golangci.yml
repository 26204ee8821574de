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
      # The floors of docs/architecture.md, from the top. A new package is on the lowest until a rule lets it up.
      rules:
        nothing-imports-an-entry-point:
          files:
            - "**/{framework,reproducers,internal,manifests}/**"
            - "!**/framework/internal/acceptance/**"
          deny:
            - pkg: github.com/ocp-repro/ocp-repro/e2e
              desc: imports run down from the entry points
        the-framework-knows-no-bug:
          files:
            - "**/{framework,internal,manifests}/**"
            - "!**/framework/internal/acceptance/**"
          deny:
            - pkg: github.com/ocp-repro/ocp-repro/reproducers
              desc: the framework, and above all the lab, must not know a bug
        only-programs-import-programs:
          files:
            - "**/{framework,reproducers}/**"
            - &top
              "!**/framework/{cli,suite,internal/{launch,engine,supervisor,presubmit,recording,acceptance,prowgen}}/**"
            - "!$test"
          deny:
            - pkg: github.com/ocp-repro/ocp-repro/framework/cli
              desc: &programs imports run down from the programs
            - {pkg: github.com/ocp-repro/ocp-repro/framework/suite, desc: *programs}
            - {pkg: github.com/ocp-repro/ocp-repro/framework/internal/launch, desc: *programs}
            - {pkg: github.com/ocp-repro/ocp-repro/framework/internal/engine, desc: *programs}
            - {pkg: github.com/ocp-repro/ocp-repro/framework/internal/supervisor, desc: *programs}
            - {pkg: github.com/ocp-repro/ocp-repro/framework/internal/presubmit, desc: *programs}
            - {pkg: github.com/ocp-repro/ocp-repro/framework/internal/recording, desc: *programs}
        only-programs-import-the-lab:
          files:
            - "**/framework/**"
            - *top
            - "!**/framework/internal/lab/**"
            - "!$test"
          deny:
            - pkg: github.com/ocp-repro/ocp-repro/framework/internal/lab$
              desc: &lab a spec must not be able to tell a lab from a real hub
            - {pkg: github.com/ocp-repro/ocp-repro/framework/internal/lab/, desc: *lab}
        only-programs-import-the-runner:
          files:
            - "**/framework/**"
            - *top
            - "!**/framework/internal/{runner,schedule}/**"
            - "!$test"
          deny:
            - pkg: github.com/ocp-repro/ocp-repro/framework/internal/runner
              desc: &runner what an author calls, and the lab, do not know what runs them
            - {pkg: github.com/ocp-repro/ocp-repro/framework/internal/schedule, desc: *runner}
        only-programs-and-the-lab-import-components:
          files:
            - "**/framework/**"
            - *top
            - "!**/framework/{components,internal/lab}/**"
            - "!$test"
          deny:
            - pkg: github.com/ocp-repro/ocp-repro/framework/components
              desc: the runner, spec and the topologies serve any component
        only-components-import-bare-and-spec:
          files:
            - "**/framework/**"
            - *top
            - "!**/framework/{components,bare}/**"
            - "!$test"
          deny:
            - pkg: github.com/ocp-repro/ocp-repro/framework/bare
              desc: &spec bare and spec are for authors, and the runner treats every topology alike
            - {pkg: github.com/ocp-repro/ocp-repro/framework/spec, desc: *spec}
        only-spec-and-the-runner-import-the-catalogue:
          files:
            - "**/framework/**"
            - *top
            - "!**/framework/{spec,internal/{runner,schedule,catalogue}}/**"
            - "!$test"
          deny:
            - pkg: github.com/ocp-repro/ocp-repro/framework/internal/catalogue
              desc: &catalogue the lab and the topologies know neither the bugs nor the case that runs
            - {pkg: github.com/ocp-repro/ocp-repro/framework/internal/trial, desc: *catalogue}
        the-bottom-imports-nothing-above-it:
          files:
            - "**/{internal,manifests}/**"
            - "!**/framework/**"
          deny:
            - pkg: github.com/ocp-repro/ocp-repro/framework
              desc: internal and manifests are the bottom of the program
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
