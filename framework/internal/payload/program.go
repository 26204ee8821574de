package payload

import (
	"debug/elf"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"runtime"
	"strings"

	"github.com/Masterminds/semver/v3"
)

var architectures = map[elf.Machine]string{
	elf.EM_X86_64: "amd64", elf.EM_AARCH64: "arm64", elf.EM_PPC64: "ppc64le", elf.EM_S390: "s390x",
}

// checkProgram says why path cannot run here, as the rest of a sentence about it.
func checkProgram(path string) error {
	info, err := os.Stat(path)
	if err != nil {
		return fmt.Errorf("cannot be read: %w", err)
	}
	if !info.Mode().IsRegular() {
		return errors.New("is not a file: name the program itself")
	}
	if info.Mode()&0o111 == 0 {
		return errors.New("is not executable: run chmod +x on it")
	}
	file, err := os.Open(path)
	if err != nil {
		return fmt.Errorf("cannot be read: %w", err)
	}
	defer file.Close()
	start := make([]byte, 2)
	if _, err := file.ReadAt(start, 0); err == nil && string(start) == "#!" {
		return nil
	}
	program, err := elf.NewFile(file)
	if err != nil {
		return fmt.Errorf("is not a Linux program: build it with GOOS=linux GOARCH=%s", runtime.GOARCH)
	}
	architecture, known := architectures[program.Machine]
	if !known {
		architecture = program.Machine.String()
	}
	if architecture != runtime.GOARCH {
		return fmt.Errorf(
			"is built for %s and this machine is %s: build it with GOARCH=%[2]s, or run on a matching machine",
			architecture, runtime.GOARCH)
	}
	return checkGlibc(program)
}

func checkGlibc(program *elf.File) error {
	needed := neededGlibc(program)
	if needed == nil {
		return nil
	}
	const remedy = "run repro in a container with a newer glibc, such as the UBI that the build is based on, " +
		"or build the component with CGO_ENABLED=0"
	// Only glibc's getconf knows this variable; elsewhere the output is empty.
	out, _ := exec.Command("getconf", "GNU_LIBC_VERSION").Output()
	present, err := semver.NewVersion(strings.TrimSpace(strings.TrimPrefix(string(out), "glibc")))
	if err != nil {
		return fmt.Errorf("needs glibc %s and this machine has none: %s", needed.Original(), remedy)
	}
	if present.LessThan(needed) {
		return fmt.Errorf("needs glibc %s and this machine has %s: %s", needed.Original(), present.Original(), remedy)
	}
	return nil
}

// neededGlibc is the newest glibc version that the program asks for, or nil if it is static.
func neededGlibc(program *elf.File) *semver.Version {
	libraries, _ := program.DynamicVersionNeeds() // fails for static programs
	var newest *semver.Version
	for _, library := range libraries {
		for _, need := range library.Needs {
			number, isGlibc := strings.CutPrefix(need.Dep, "GLIBC_")
			version, err := semver.NewVersion(number)
			if isGlibc && err == nil && (newest == nil || version.GreaterThan(newest)) {
				newest = version
			}
		}
	}
	return newest
}
