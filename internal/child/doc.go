// Package child starts processes that do not outlive devctl.
package child
