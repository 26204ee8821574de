package gather

import (
	"archive/tar"
	"bytes"
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"
)

func TestLimits(t *testing.T) {
	const pods = "namespaces/one/core/pods.yaml"
	padded := []byte(podList + strings.Repeat("# padding\n", 90_000))
	// Only the header is there, so a refusal shows that nothing was unpacked first.
	var declared bytes.Buffer
	must(0, tar.NewWriter(&declared).WriteHeader(&tar.Header{Name: "node.log", Size: 1 << 40}))
	for want, data := range map[string][]byte{
		"1 MiB for one file":           gzipped(make([]byte, 4<<20)),
		pods + ": past the limit":      tarred(slices.Repeat(padded, 2), pods),
		"2 MiB for all YAML and JSON":  tarred(padded, "a/"+pods, "b/"+pods, "c/"+pods),
		"8 MiB for what archives hold": declared.Bytes(),
		"20 files in archives":         tarred(nil, slices.Repeat([]string{"a.log"}, 21)...),
		"4 archives and compressions in": gzipped(tarred(zipped(gzipped(tarred([]byte(podList), pods)), "a.tgz"),
			"b.zip")),
	} {
		if _, err := readBytes(data); !errors.Is(err, ErrLimit) || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want a refusal with %q", err, want)
		}
	}
	result, err := readBytes(tarred(zipped(xzipped(tarred(padded, pods)), "a.tar.xz"), "b.zip"))
	if err != nil || len(result.Clusters) != 1 {
		t.Errorf("within the limits: got %+v and %v", result, err)
	}
}

func TestABrokenArchiveIsPassedOverWhole(t *testing.T) {
	archive := tarred([]byte(podList), "namespaces/one/core/pods.yaml", "namespaces/two/core/pods.yaml")
	compressed := gzipped(archive)
	badChecksum := slices.Clone(compressed)
	badChecksum[len(badChecksum)-6]++
	for name, data := range map[string][]byte{
		"tar": archive[:1600], "gzip": compressed[:len(compressed)-20], "checksum": badChecksum,
		"zip": zipped(archive, "a.tar")[:100],
	} {
		result, err := readBytes(data)
		if err != nil || result.Clusters != nil || !strings.HasPrefix(fmt.Sprint(result.PassedOver), "["+stdinName) {
			t.Errorf("%s: got %+v and %v", name, result, err)
		}
	}
}
