export CGO_ENABLED = 0
# The directory of captured machines and recorded cases, which is not in the repository.
SHARED ?= ../shared
# A count of runs. A time works too, but Go can take its end for a failure.
FUZZTIME ?= 500000x
TARGETS = linux/amd64 linux/arm64 darwin/amd64 darwin/arm64 windows/amd64 windows/arm64
TAGS = conformance,integration
BUILDFLAGS = -trimpath -buildvcs=auto

.PHONY: build install test lint conformance integration judges fuzz bench hardware-check manuals snapshot clean

build:
	go build $(BUILDFLAGS) -o bin/ ./cmd/devctl

install:
	go install $(BUILDFLAGS) ./cmd/devctl

# Most tests run a build of devctl, which Go's test cache does not see.
test:
	go test -count=1 $(TESTFLAGS) ./...

lint:
	@test -z "$$(gofmt -l cmd internal)" || { gofmt -d cmd internal; exit 1; }
	go mod tidy -diff
	set -e; for t in $(TARGETS); do GOOS=$${t%/*} GOARCH=$${t#*/} go vet ./...; done
	go vet -tags static ./...
	go vet -tags $(TAGS) ./...
	golangci-lint run --build-tags $(TAGS)
	set -e; for os in darwin windows; do GOOS=$$os golangci-lint run; done
	shellcheck .ci/* scripts/bench scripts/bench-jobs scripts/on-machine scripts/run-wine internal/testbed/fakes/build examples/slurm-healthcheck \
		$(wildcard internal/judge/*/testdata/*.sh)
	actionlint

conformance:
	SHARED=$(abspath $(SHARED)) go test -count=1 $(TESTFLAGS) -tags conformance ./internal/conformance

integration: snapshot
	go test -count=1 $(TESTFLAGS) -tags integration -run Integration ./cmd/devctl

judges:
	SHARED=$(abspath $(SHARED)) go test -count=1 $(TESTFLAGS) -tags conformance,integration ./internal/judge/...

fuzz:
	grep -ro '^func Fuzz[A-Za-z]*' internal | while IFS=': ' read -r file _ name; do \
		go test -run '^$$' -fuzz "^$$name$$" -fuzztime $(FUZZTIME) -fuzzminimizetime 100x "./$${file%/*}" || exit 1; done

bench:
	SHARED=$(abspath $(SHARED)) scripts/bench $(SECTIONS)

hardware-check: build
	python3 scripts/hardware-check bin/devctl

manuals:
	mkdir -p build/man build/completions
	go build -o build/devctl ./cmd/devctl
	go run ./internal/cli/gen build/man
	gzip -9nf build/man/*.1
	set -e; for shell in bash zsh fish powershell; do build/devctl completion $$shell >build/completions/devctl.$$shell; done

snapshot:
	goreleaser release --config goreleaser.yaml --snapshot --clean

clean:
	rm -rf bin build dist
