package labinfo

import (
	"syscall"
	"testing"

	. "github.com/onsi/gomega"
)

func TestAFullDiskIsNamed(t *testing.T) {
	g, full := NewWithT(t), MatchError(HavePrefix("the disk that holds /lab is full"))
	g.Expect(checkRoom("/lab", syscall.Statfs_t{Bsize: 4096, Blocks: 1e6, Bavail: 100})).To(full)
	g.Expect(checkRoom("/lab", syscall.Statfs_t{Bsize: 4096, Blocks: 1e6, Bavail: 1e5, Files: 9})).To(full)
	g.Expect(checkRoom("/lab", syscall.Statfs_t{Bsize: 4096, Blocks: 1e6, Bavail: 1e5})).To(Succeed())
	g.Expect(checkRoom("/lab", syscall.Statfs_t{})).To(Succeed())
}
