package cli

import (
	"strings"

	"github.com/spf13/cobra"

	"devctl/internal/hint"
	"devctl/internal/machine"
	"devctl/internal/render"
)

func init() {
	cobra.EnableCommandSorting = false
	cobra.MousetrapHelpText = "" // finding the parent process would cost every run on Windows milliseconds
}

// globalOptions are the options of every command. Only the command line changes them.
type globalOptions struct {
	format render.Format
	src    *source
	// failShell follows any failure of best, even one to read its options.
	failShell func()
}

// addFlags puts the options after each command's own, where that has none of the same name.
// They are not inherited, since help and completion have no use for them.
func (g *globalOptions) addFlags(commands []*cobra.Command) {
	f := flagsOf(&cobra.Command{})
	f.format(&g.format)
	f.add(option{
		name: "root", value: "dir", usage: "inspect a copy of a Linux machine's /sys, /proc\nand /dev that is in this directory",
		set: once(into(&g.src.machine.Root, parsePath)),
	})
	f.add(option{
		name: "inventory", value: "file", usage: `read the machine from a saved "list -o json"`,
		set: appendNew(&g.src.files, parsePath),
	})
	f.add(option{
		name: "probe", value: "which", usage: "how closely to examine the GPUs:\n" +
			"  auto: load the libraries needed (default)\n" +
			"  files: read system files only\n" +
			"  check: run the tests of \"devctl check\"\n" +
			"  all: load every driver library\n" +
			"  nvml,hip,…: load only these libraries",
		choices: machine.Selections, set: once(into(&g.src.machine.Probes, machine.ParseSelection)),
	})
	f.add(option{
		name: "timeout", value: "time", usage: "how long to wait for a driver (default 30s)",
		set: into(&g.src.machine.Timeout, parseTimeout),
	})
	_ = f.cmd.MarkFlagDirname("root")
	for _, c := range commands {
		c.Flags().AddFlagSet(f.FlagSet)
	}
}

// Commands returns devctl and its commands, for their help.
func Commands() *cobra.Command { return newRoot(&globalOptions{src: newSource(Env{})}) }

// newRoot returns devctl itself, which does what list does, with its commands.
func newRoot(global *globalOptions) *cobra.Command {
	root, env := newList(global), global.src.env
	root.Use = "devctl"
	root.Short = "List GPUs, convert their names, and pick the best one"
	root.Long = `One GPU has many names: 1 in nvidia-smi, cuda:0 in torch, (2, 0) in DLPack,
DiscreteGpu(1) in wgpu. devctl lists your GPUs under all of them, converts
between them, picks the best device, and says why a GPU cannot be used.

With no command, devctl runs list.`
	root.Example = `  devctl
  devctl parse 'DiscreteGpu(0)'
  devctl convert --to dlpack cuda:0
  devctl best -- python train.py
  devctl check`
	root.Aliases, root.ValidArgsFunction = nil, nil
	root.SilenceErrors, root.SilenceUsage = true, true
	root.SuggestionsMinimumDistance = 2
	root.Version = global.src.machine.Version
	root.SetFlagErrorFunc(explainFlagError)
	root.SetArgs(append([]string{}, env.Args...)) // given nil, cobra reads the process's own
	root.SetOut(env.Out)
	root.SetErr(env.Err)

	root.AddCommand(
		newList(global), newParse(global), newConvert(global), newBest(global),
		newCheck(global), newPS(global), newTopo(global),
	)
	global.addFlags(append([]*cobra.Command{root}, root.Commands()...))
	root.AddCommand(newVersion())
	root.Args = func(_ *cobra.Command, args []string) error {
		if len(args) == 0 {
			return nil
		}
		return hint.Errorf(insteadOf(args[0], root), "unknown command %.40q", args[0])
	}
	return root
}

// insteadOf says what to try in place of a word that is no command.
func insteadOf(word string, root *cobra.Command) string {
	if strings.ContainsAny(word, "0123456789:(") || word == "cpu" {
		return `"devctl list NAME" shows one device, as in "devctl list 0"`
	}
	if near := root.SuggestionsFor(word); len(near) > 0 {
		return `did you mean "` + near[0] + `"?`
	}
	return `"devctl --help" lists the commands`
}
