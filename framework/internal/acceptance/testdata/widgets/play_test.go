package main

import (
	"os"
	"strings"
)

// playProgram makes the suite's binary the command line under any other name, which saves a link.
func playProgram() {
	if !strings.HasSuffix(os.Args[0], ".test") {
		main()
	}
}
