//go:build !unix

package testbed

import "errors"

// Build fails: a Linux root needs symbolic links and pipes.
func (Spec) Build(string) error { return errors.ErrUnsupported }
