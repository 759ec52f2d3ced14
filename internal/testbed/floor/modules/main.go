// Command modules is the least that a process with devctl's four main modules costs.
package main

import (
	_ "github.com/charmbracelet/lipgloss"
	_ "github.com/ebitengine/purego"
	_ "github.com/spf13/cobra"
	_ "gopkg.in/yaml.v3"
)

func main() {}
