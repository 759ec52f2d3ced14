package testbed

import (
	"os"
	"strconv"
	"strings"
)

// Running returns the spec that the fake libraries of this process read. It is for the stand-ins of a system's own calls.
func Running() Spec {
	text, _ := os.ReadFile(os.Getenv("FAKE_SPEC"))
	return Parse(strings.ReplaceAll(string(text), "copies=", "copied=")) // they are already written out
}

// Processor is the processor's name.
func (s Spec) Processor() string { return s.host.text("cpu") }

// RAM is in bytes.
func (s Spec) RAM() uint64 { return uint64(s.host.int("ram")) << 30 }

// Owner returns the user and the program of a process, from a GPU's owners=PID:USER:PROGRAM,….
func (s Spec) Owner(pid int) (user, program string) {
	for _, g := range s.gpus {
		for _, p := range entriesOf(g.text("owners")) {
			if p[0] == strconv.Itoa(pid) {
				return p[1], p[2]
			}
		}
	}
	return "", ""
}
