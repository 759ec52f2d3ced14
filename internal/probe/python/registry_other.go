//go:build !windows

package python

func registeredPythons() map[string]string { return nil }
