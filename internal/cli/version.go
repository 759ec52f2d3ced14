package cli

import (
	"fmt"
	"runtime/debug"
	"strings"

	"github.com/spf13/cobra"
)

// version is a release's number or, for a build from a clone, its commit and that commit's date.
func (env Env) version() string {
	if env.Version != "" {
		return env.Version
	}
	info, ok := debug.ReadBuildInfo()
	if !ok {
		return unknownVersion
	}
	return versionOfBuild(info)
}

// unknownVersion is that of a build for which Go recorded no commit, as under "go run".
const unknownVersion = "devel"

func versionOfBuild(info *debug.BuildInfo) string {
	settings := map[string]string{}
	for _, s := range info.Settings {
		settings[s.Key] = s.Value
	}
	const shortHash = 7
	commit := settings["vcs.revision"]
	if len(commit) < shortHash {
		if number, isModule := strings.CutPrefix(info.Main.Version, "v"); isModule {
			return number
		}
		return unknownVersion
	}
	date, _, _ := strings.Cut(settings["vcs.time"], "T")
	if settings["vcs.modified"] == "true" {
		date += ", modified"
	}
	return commit[:shortHash] + " (" + date + ")"
}

// newVersion is the same as --version, which is all that the help shows.
func newVersion() *cobra.Command {
	return &cobra.Command{
		Use: "version", Hidden: true, Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			_, err := fmt.Fprintln(cmd.OutOrStdout(), "devctl version", cmd.Root().Version)
			return err
		},
	}
}
