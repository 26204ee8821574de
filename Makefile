export AWS_EC2_METADATA_DISABLED = true

# Labs spend most of their time waiting, so more of them than there are cores can run at once.
PARALLEL ?= 3
GO_TEST = REPRO_TEST_LAB=1 go test -vet=off -parallel $(PARALLEL) $(TESTFLAGS)

.PHONY: repro build test test-full bench lint

## repro: run the autoscaler reproducer in the lab
repro: build
	bin/repro run --focus autoscaler

## build: compile bin/repro
build:
	go build -o bin/repro ./cmd/repro

## test: run the unit tests, and the acceptance tests in the lab
test:
	$(GO_TEST) -timeout 40m ./...

## test-full: the same, with every release and every way to abort
test-full:
	REPRO_TEST_FULL=1 $(GO_TEST) -timeout 3h ./...

## bench: measure each bug's time and peak memory in the lab
bench:
	$(GO_TEST) -run '^$$' -bench Lab -benchtime 1x -timeout 40m ./acceptance

## lint: run go vet and golangci-lint, which must be installed
lint:
	go vet ./...
	golangci-lint run
