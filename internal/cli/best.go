package cli

import (
	"fmt"
	"runtime"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"devctl/internal/device"
	"devctl/internal/hint"
	"devctl/internal/job"
	"devctl/internal/notation"
	"devctl/internal/pick"
	"devctl/internal/render"
	"devctl/internal/stack"
)

type bestOptions struct {
	*globalOptions
	output   outputOptions
	request  pick.Request
	explain  bool
	bare     bool
	printEnv bool
	shell    string
	wait     time.Duration
	command  []string // the job to run, if any
}

func newBest(global *globalOptions) *cobra.Command {
	o := &bestOptions{globalOptions: global, shell: "sh"}
	if runtime.GOOS == "windows" {
		o.shell = "powershell"
	}
	cmd := &cobra.Command{
		Use: "best [flags] [-- COMMAND...]", SuggestFor: []string{"pick", "run", "exec", "select"},
		Short: "Pick the best device, and optionally run a job on it",
		Long: `Pick the best device. Discrete GPUs come first, then integrated GPUs, virtual
GPUs and the CPU. Within a kind, devctl prefers a free GPU, then the one with
the most memory, then the newest. Without a command, it only prints its choice.

With a command after --, devctl runs it on a free GPU and hides that vendor's
other GPUs from it. It claims the GPU until the command ends, so that no other
"devctl best" takes it. The variable DEVCTL_DEVICE holds the device's name, such
as cuda:0, and the exit status is the command's.

A GPU is free if no job has claimed it or is running on it, and at least half of
its memory is unused. A desktop or a browser does not count as a job.
If no GPU is free, best fails and says who has them. Add --wait to join a queue,
or --min-free to share a GPU.`,
		Example: `  devctl best -- python train.py
  devctl best -n 2 --wait 8h -- torchrun --nproc-per-node 2 train.py
  devctl best --min-free 20GiB -- python evaluate.py
  eval "$(devctl best --env)" && python train.py
  devctl best --for torch --explain`,
		ValidArgsFunction: completeCommand(global.src.env),
		RunE: func(cmd *cobra.Command, args []string) error {
			o.request.Shares = cmd.Flags().Changed("min-free")
			if err := o.takeCommand(args, cmd.ArgsLenAtDash() == 0); err != nil {
				return err
			}
			return o.run()
		},
	}
	o.addFlags(flagsOf(cmd))
	// An eval of nothing would succeed, so even a mistyped option must make the shell fail.
	global.failShell = func() {
		at := slices.Index(o.src.env.Args, "--env")
		if o.printEnv || at >= 0 && !slices.Contains(o.src.env.Args[:at], "--") {
			_, _ = fmt.Fprintln(o.src.env.Out, render.Shells[o.shell].Failure)
		}
	}
	return cmd
}

func (o *bestOptions) addFlags(f flags) {
	f.SetInterspersed(false) // what follows a program's name is the program's, even without --
	f.notation(&o.request.For, "for", "the notation for the device's name, such as torch")
	f.BoolVar(&o.bare, "bare", false, "with --for, print only the index")
	f.vendor(&o.request.Vendor, "only this vendor's GPUs: nvidia, amd, intel, apple, …")
	f.kinds(&o.request.Kinds)
	f.add(option{
		name: "min-free", value: "size", usage: "take a GPU with this much free memory, such as\n20GiB, even if it is in use",
		set: into(&o.request.MinFree, parseSize),
	})
	f.add(option{
		name: "count", short: "n", value: "N", usage: "pick N GPUs of one vendor and kind",
		set: into(&o.request.Count, parseCount),
	})
	f.BoolVar(&o.request.Idle, "idle", false, "only GPUs with no job and a load under 10%")
	f.BoolVar(&o.request.GPU, "gpu", false, "fail rather than pick the CPU")
	f.BoolVar(&o.explain, "explain", false, "say why each device won or lost")
	f.BoolVar(&o.printEnv, "env", false, "print a job's variables as shell commands, for eval")
	f.add(option{
		name: "shell", value: "name", usage: "the shell for --env: sh, fish or powershell",
		choices: render.ShellNames, set: into(&o.shell, parseShell),
	})
	f.add(option{
		name: "wait", value: "time", usage: "wait this long for a free GPU, such as 8h or 2d",
		set: into(&o.wait, parseDuration),
	})
	o.output.addNoHeader(f, "a table or CSV")
}

func parseShell(s string) (string, error) {
	dialects := strings.NewReplacer("bash", "sh", "zsh", "sh", "pwsh", "powershell")
	return oneOf(render.ShellNames())(dialects.Replace(strings.ToLower(s)))
}

// takeCommand takes the arguments, which must all stand after --.
func (o *bestOptions) takeCommand(args []string, afterDashes bool) error {
	hasJob := len(args) > 0
	if own := job.WithoutEnv(args); len(own) > 0 {
		o.request.Program = job.ProgramName(own[0])
	}
	printsNames := o.request.For != nil && !hasJob && !o.printEnv && o.format == render.Table
	switch {
	case hasJob && !afterDashes && strings.Trim(args[0], "0123456789,") == "":
		return usageError{hint.Errorf("for that many GPUs, write -n "+args[0]+"; for the GPU with that number, "+
			"put CUDA_VISIBLE_DEVICES="+args[0]+" before devctl", "unexpected number %.40q", args[0])}
	case hasJob && !afterDashes:
		return usageError{hint.Errorf("as in: devctl best -- "+device.Brief(args[0], 40)+" …",
			"unexpected argument %.40q: put -- before a command to run", args[0])}
	case afterDashes && !hasJob:
		return misuse("no command follows --")
	case o.printEnv && hasJob:
		return misuse("give either --env or a command, not both")
	case o.bare && !printsNames:
		return misuse("--bare needs --for, and cannot be used with a command, --env or -o")
	case o.printEnv && o.format != render.Table:
		return misuse("--env prints shell lines, so it takes no -o")
	}
	if err := job.CheckCommand(args); err != nil {
		return usageError{err}
	}
	o.command = args
	o.request.Waits = o.wait > 0
	o.request.Confine = o.printEnv || hasJob
	o.request.Exclusive = o.request.Confine || o.wait > 0
	return nil
}

func (o *bestOptions) run() error {
	if len(o.command) > 0 {
		return o.runJob()
	}
	choice, settings, err := o.find()
	if err != nil {
		return err
	}
	return o.output.emit(o.src.env.Out, o.format, func(out destination) error {
		switch {
		case o.printEnv:
			out.Env(render.Shells[o.shell], settings)
			return nil
		case o.request.For != nil && o.format == render.Table:
			index := notation.NewIndex(choice.Inventory, o.request.Vendor)
			names, err := namesOf(index, choice.Chosen, o.request.For, o.bare)
			for _, name := range names {
				out.println(name)
			}
			return err
		}
		return out.Devices(choice.Inventory, choice.Chosen, o.request.Vendor)
	})
}

// find returns the choice and, for a job or a shell, the variables that give it those devices.
func (o *bestOptions) find() (choice job.Choice, settings []stack.Setting, err error) {
	confined := &stack.Confinement{}
	o.src.machine.Command = job.WithoutEnv(o.command)
	o.src.machine.SetsMasks = o.request.TakesNamesFromMasks()
	search := job.Search{
		Request: o.request, Command: o.command, Rest: o.src.machine.Rest, Say: o.src.env.sayWithDetails,
		AwaitOutput: o.src.env.Err.awaitWritable,
		Probe: func(wake device.Wake, stragglerTime time.Duration) (*device.Inventory, error) {
			o.src.machine.Forget()
			o.src.machine.Wake, o.src.machine.StragglerTime = wake, stragglerTime
			return o.src.inventory(o.request.Need())
		},
		Verify: func(choice job.Choice) (err error) {
			if o.request.Confine {
				confined, err = o.environment(choice)
			}
			return err
		},
	}
	if len(o.command) > 0 || !o.src.isSaved() { // otherwise the recorded claims count, and nothing will change
		search.Claims, search.Wait = job.NewClaims(o.src.env.LookupEnv), o.wait
	}
	choice, err = search.Find()
	if o.explain {
		o.src.env.Err.output().Ranking(choice.Ranking)
	}
	if err != nil {
		return choice, nil, o.withNextStep(err, choice)
	}
	for _, note := range slices.Concat(choice.Notes, confined.Notes) {
		o.src.env.say(note)
	}
	o.src.env.tell(func(out render.Output) { out.Findings(confined.Findings) })
	return choice, confined.Settings, nil
}

// namesOf refuses a name that would not read back as its device. With bare, it gives only each name's number.
func namesOf(
	index *notation.Index, devices []*device.Device, to *notation.Notation, bare bool,
) (names []string, err error) {
	for _, d := range devices {
		name, err := index.NameOf(d, to)
		text := name.String()
		if err == nil && bare {
			text, err = name.Bare()
		}
		if err != nil {
			return nil, err
		}
		names = append(names, text)
	}
	return names, nil
}
