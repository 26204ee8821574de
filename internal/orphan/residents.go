package orphan

import (
	"fmt"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"syscall"
	"time"
)

const (
	endTimeout = 30 * time.Second
	endPoll    = 10 * time.Millisecond
)

// EndProcesses kills those that live in the home, and waits for them. Prevent does not reach a child's children.
func (h *Home) EndProcesses() error {
	for began := time.Now(); ; time.Sleep(endPoll) {
		pids := h.residents()
		if pids == nil {
			return nil
		} else if time.Since(began) > endTimeout {
			return fmt.Errorf("the processes %v do not end", pids)
		}
		for _, pid := range pids {
			_ = syscall.Kill(pid, syscall.SIGKILL)
		}
	}
}

// residents goes by HOME, which a daemon keeps, and not by the working folder, which a user's shell may share.
func (h *Home) residents() (pids []int) {
	files, _ := filepath.Glob("/proc/[0-9]*/environ")
	for _, file := range files {
		environment, _ := os.ReadFile(file)
		if strings.Contains("\x00"+string(environment), "\x00HOME="+h.Dir+"/") {
			pid, _ := strconv.Atoi(filepath.Base(filepath.Dir(file)))
			pids = append(pids, pid)
		}
	}
	return pids
}
