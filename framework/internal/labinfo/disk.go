package labinfo

import (
	"fmt"
	"syscall"
)

// leastRoom is what etcd needs for its next two files, which it allocates ahead.
const leastRoom = 16 << 20

// CheckDisk reports a full disk under a lab's folder. The servers do not: etcd just dies.
func CheckDisk(dir string) error {
	var disk syscall.Statfs_t
	if syscall.Statfs(dir, &disk) != nil {
		return nil
	}
	return checkRoom(dir, disk)
}

// checkRoom takes a total of zero for a file system that does not count.
func checkRoom(dir string, disk syscall.Statfs_t) error {
	if disk.Blocks > 0 && disk.Bavail*uint64(disk.Bsize) < leastRoom || disk.Files > 0 && disk.Ffree == 0 {
		return fmt.Errorf("the disk that holds %s is full: make room, or set TMPDIR to a folder on another", dir)
	}
	return nil
}
