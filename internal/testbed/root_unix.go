//go:build unix

package testbed

import (
	"strings"
	"testing"
)

// Root builds a machine from the lines of a spec, in a directory that ends with the test.
func Root(t testing.TB, spec ...string) string {
	t.Helper()
	root := t.TempDir()
	if err := Parse(strings.Join(spec, "\n")).Build(root); err != nil {
		t.Fatal(err)
	}
	return root
}
