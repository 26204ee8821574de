export AWS_EC2_METADATA_DISABLED = true

# Labs spend most of their time waiting, so more of them than there are cores can run at once.
PARALLEL ?= 5
GO_TEST = REPRO_TEST_LAB=1 go test -vet=off -parallel $(PARALLEL) $(TESTFLAGS)
# The acceptance tests take longest, so they start first. The other packages are linked and run while those wait.
ALL_TESTS = -p 4 ./framework/internal/acceptance ./...

# What make dist builds, and what it calls it.
PLATFORMS ?= linux/amd64 linux/arm64 darwin/amd64 darwin/arm64
DIST_GO ?= CGO_ENABLED=0 go build -trimpath
VERSION ?= $(shell git describe --tags --always --dirty 2>/dev/null || echo devel)
DIST ?= dist

.PHONY: repro build test test-full test-real test-real-full bench lint generate dist
.PHONY: bench-branches bench-diagnose bench-report fuzz

## repro: run the autoscaler reproducer in the lab
repro: build
	bin/repro run --focus autoscaler

## build: compile bin/repro
build:
	go build -o bin/repro ./cmd/repro

## test: run the unit tests, and the acceptance tests in the lab
test:
	$(GO_TEST) -timeout 40m $(ALL_TESTS)

## test-full: the same, with every release, and with every bug aborted at every stage
test-full:
	REPRO_TEST_FULL=$(or $(REPRO_TEST_FULL),1) $(GO_TEST) -timeout 3h $(ALL_TESTS)

## test-real: run each bug on both sides of its fix, with the builds in the folder BUILDS (see docs/real-components.md)
test-real: REAL_TESTS = TestRealBuildsShowEachBugAndItsFix
## test-real-full: also verify each fix, and stop the programs at seeded moments
test-real-full: REAL_TESTS = TestRealBuilds
test-real test-real-full: PARALLEL = 4
test-real test-real-full:
	@test -d "$(BUILDS)" || { echo "Name the folder of builds: make $@ BUILDS=DIR" >&2; exit 2; }
	REPRO_TEST_BUILDS="$$(realpath "$(BUILDS)")" $(GO_TEST) -v -count 1 -run $(REAL_TESTS) -timeout 3h ./framework/internal/acceptance

## bench: time the bugs and the pool of hubs; BUILDS adds upstream's builds, and BASELINE another version's checkout
BENCHTIME ?= 1x
BENCH ?= Pool|ClusterBugs|CleanHubs
bench:
	REPRO_TEST_BUILDS="$(abspath $(BUILDS))" REPRO_TEST_BASELINE="$(abspath $(BASELINE))" $(GO_TEST) -run '^$$' \
		-bench '$(BENCH)' -benchtime $(BENCHTIME) -timeout 2h -p 1 ./framework/internal/acceptance ./framework/internal/lab

## bench-branches: time a bug on six branches, and its verification: the example's, and BUG on REPO with REPRO_BUILD
bench-branches:
	REPRO_TEST_REPO="$(abspath $(REPO))" REPRO_TEST_BUG="$(BUG)" $(GO_TEST) -run '^$$' -bench 'Branches|Verify' \
		-benchtime $(BENCHTIME) -timeout 3h ./framework/internal/acceptance

## bench-diagnose: measure repro diagnose on generated must-gathers of 100 MB and 1 GB
bench-diagnose:
	go test -vet=off -run '^$$' -bench Diagnose -benchtime 1x ./framework/internal/acceptance

## bench-report: measure the page of 1,400 generated runs, and its opening in Chromium
bench-report:
	go test -vet=off -run '^$$' -bench 'History|RunsPage' -benchtime 1x ./framework/internal/report/page

## fuzz: fuzz the readers of repro diagnose
FUZZTIME ?= 1m
fuzz:
	for target in FuzzRead FuzzDecode FuzzPrinted; do \
		go test -run '^$$' -fuzz $$target -fuzztime $(FUZZTIME) ./framework/internal/gather || exit; \
	done

## lint: check that go.mod is tidy, and run go vet and golangci-lint, which must be installed
# The linter's cache has the paths of whichever checkout filled it, and gives wrong findings once that one is gone.
lint: export GOLANGCI_LINT_CACHE = $(CURDIR)/bin/lint-cache
lint:
	go mod tidy -diff
	go vet ./...
	golangci-lint run
	cd examples/widgets && go mod tidy -diff && go vet ./... && golangci-lint run

## generate: rewrite the files that are made from the code
generate: build
	bin/repro reference > docs/reference.md
	bin/repro catalogue > docs/catalogue.md
	go run ./framework/internal/prowgen

## dist: build an archive for each of PLATFORMS, and their checksums
dist:
	mkdir -p "$(DIST)" && rm -rf "$(DIST)"/repro_*
	set -e; for platform in $(PLATFORMS); do \
		os=$${platform%/*} arch=$${platform#*/}; stage="$(DIST)/repro_$(VERSION)_$${os}_$$arch"; \
		GOOS=$$os GOARCH=$$arch $(DIST_GO) \
			-ldflags "-s -w -X $$(go list -m)/framework/cli.version=$(VERSION)" -o "$$stage/repro" ./cmd/repro; \
		cp LICENSE "$$stage"; \
		COPYFILE_DISABLE=1 tar -C "$$stage" -czf "$$stage.tar.gz" repro LICENSE; \
		rm -r "$$stage"; \
	done
	cd "$(DIST)" && $(if $(shell command -v sha256sum),sha256sum,shasum -a 256) repro_*.tar.gz > SHA256SUMS
