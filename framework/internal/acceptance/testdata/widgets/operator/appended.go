package main

import (
	"bytes"
	"io"
	"log"
	"os"
	"regexp"
)

// A link takes seconds, so the tests make most builds by appending change.go to one linked program. This gives that
// file the effect that it would have had if compiled.
func init() {
	self, err := os.Open("/proc/self/exe")
	if err != nil {
		log.Fatal(err)
	}
	defer self.Close()
	if _, err := self.Seek(-256, io.SeekEnd); err != nil {
		log.Fatal(err)
	}
	end, err := io.ReadAll(self)
	if err != nil {
		log.Fatal(err)
	}
	if _, change, appended := bytes.Cut(end, []byte("package main\n")); appended {
		fixed = ""
		for _, assignment := range regexp.MustCompile(`fixed = "(\w+)"`).FindAllSubmatch(change, -1) {
			fixed = string(assignment[1])
		}
	}
}
