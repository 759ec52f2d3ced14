package cli

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/agnivade/levenshtein"
	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"devctl/internal/device"
	"devctl/internal/hint"
)

// guess is an option that devctl lacks, and that people try because other programs have it.
type guess struct {
	names string // with their dashes, between blanks
	needs string // the option that the advice is about; a command that lacks it gets none
	next  string
}

// guesses are tried in order, so one name can have different advice for different commands.
var guesses = []guess{
	{"--json -j", "output", "write -o json"},
	{"--jsonl --ndjson", "output", "write -o jsonl"},
	{"--yaml --yml", "output", "write -o yaml"},
	{"--csv", "output", "write -o csv"},
	{"--format --fmt --output-format -f", "output", "choose a format with -o, as in -o json"},
	{"--no-headers --noheader --noheaders", "no-header", "write --no-header"},
	{"--to --as --notation --target -t", "for", "write --for, as in --for torch"},
	{"--for --as --into --notation --target -t", "to", "write --to, as in --to dlpack"},
	{"--to --for", "from", `"devctl convert --to NOTATION" converts a name`},
	{"--to --for --columns --field --query-gpu", "fields", "choose columns with --fields, as in --fields name,torch"},
	{"--gpus --num-gpus", "count", "write -n for the number of GPUs, as in -n 2"},
	{
		"--gpu --gpus --type", "kind",
		`write --kind discrete,integrated to leave out the CPU; "devctl list 0" shows one GPU`,
	},
	{"--gpu --id --index --device -i -d", "vendor", `name the GPU after the command, as in "devctl list 0"`},
	{"--nvidia --amd --intel --apple", "vendor", "write --vendor, as in --vendor nvidia"},
	{"--loop --interval -l", "watch", "write --watch, or --watch=2s"},
	{"-L", "fields", "write --fields name,uuid"},
	{"--no-color --color", "output", "set NO_COLOR=1 to turn colour off"},
	{"--version -v -V", "output", `write "devctl --version"`},
}

// explainFlagError adds to pflag's error the form that the user most likely meant.
func explainFlagError(cmd *cobra.Command, err error) error {
	if invalid, ok := errors.AsType[*pflag.InvalidValueError](err); ok && invalid.GetFlag().Value.Type() == "bool" {
		name := invalid.GetFlag().Name
		next := "write just --" + name
		if name == "gpu" {
			next = "for that many GPUs, write -n N; for the GPU with that number, put CUDA_VISIBLE_DEVICES=N before devctl"
		}
		return hint.Errorf(next, "--%s takes no value", name)
	}
	unknown, ok := errors.AsType[*pflag.NotExistError](err)
	if !ok {
		return err
	}
	typed := "--" + unknown.GetSpecifiedName()
	if letters := unknown.GetSpecifiedShortnames(); letters != "" {
		typed = "-" + unknown.GetSpecifiedName()
		if len(letters) > 2 { // as in -json
			typed = "-" + strings.SplitN(letters, "=", 2)[0]
		}
	}
	return hint.Errorf(insteadOfFlag(cmd, typed), "%q has no option %s", cmd.CommandPath(), device.Brief(typed, 40))
}

// insteadOfFlag says what to write in place of an option that the command lacks, or gives "".
func insteadOfFlag(cmd *cobra.Command, typed string) string {
	name := strings.TrimLeft(typed, "-")
	for _, g := range guesses {
		names := strings.Fields(g.names)
		isGuess := slices.Contains(names, typed) || slices.Contains(names, "--"+name)
		if isGuess && cmd.Flags().Lookup(g.needs) != nil {
			return g.next
		}
	}
	nearest, limit := "", min(3, len(name)/2)
	cmd.Flags().VisitAll(func(f *pflag.Flag) {
		if distance := levenshtein.ComputeDistance(name, f.Name); distance < limit {
			nearest, limit = f.Name, distance
		}
	})
	if nearest != "" {
		return "did you mean --" + nearest + "?"
	}
	for _, other := range cmd.Root().Commands() {
		if other.Flags().Lookup(name) != nil {
			return fmt.Sprintf("%q has that option", other.CommandPath())
		}
	}
	return ""
}
