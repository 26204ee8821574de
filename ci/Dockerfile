# From the repository's root: podman build -f ci/Dockerfile .
FROM docker.io/library/golang:1.26 AS build
WORKDIR /src
COPY . .
# OpenShift's build root, which takes this stage's place in a job, expects a vendor folder unless told otherwise.
RUN CGO_ENABLED=0 GOFLAGS=-mod=readonly go build -trimpath -o /tmp/repro ./cmd/repro

FROM quay.io/hypershift/hypershift-operator:latest AS hypershift

# A payload's components are linked against RHEL 9's glibc.
FROM registry.access.redhat.com/ubi9/ubi:latest
# git fetches the components' CRDs, and the node-sizing script needs bash, awk and jq.
RUN dnf install --assumeyes git-core jq && dnf clean all
COPY --from=build /tmp/repro /usr/bin/repro
COPY --from=hypershift /usr/bin/hypershift /usr/bin/hypershift
# A step runs as a random user, with no home and no entry in /etc/passwd.
ENV HOME=/tmp
ENV XDG_CACHE_HOME=/tmp/cache
WORKDIR /tmp
USER 1001
CMD ["repro", "--help"]
