package cli

import (
	"strconv"

	"github.com/spf13/cobra"

	"devctl/internal/device"
	"devctl/internal/fleet"
	"devctl/internal/render"
	"devctl/internal/saved"
)

type checkOptions struct {
	*globalOptions
	output outputOptions
	policy fleet.Policy
	python string
}

func newCheck(global *globalOptions) *cobra.Command {
	o := &checkOptions{globalOptions: global}
	cmd := &cobra.Command{
		Use: "check", SuggestFor: []string{"doctor", "health", "diagnose"},
		Short: "Say why a GPU cannot be used, on one machine or many",
		Long: `Check this machine's GPUs, their drivers, and the installed torch, JAX and
TensorFlow. Each problem is printed with a fix, and ends with a code in brackets
that --ignore and --fail-on accept. The last lines say what was not checked.

To check a cluster, collect "devctl list -o jsonl" from each host and pass the
result to --inventory. check then also reports hosts that differ from the others
or did not answer.

The exit status is 0 if all is well, 1 for warnings and 2 for errors. It is 3 if
devctl could not tell, or if an option is wrong.`,
		Example: `  devctl check
  devctl check --expect 8xH100 --ignore link-degraded:3
  clush -w 'gpu[1-8]' devctl list --probe check -o jsonl > answers 2>&1
  devctl check --inventory answers --hosts 'gpu[1-8]'`,
		Args: cobra.NoArgs, ValidArgsFunction: cobra.NoFileCompletions,
		RunE: func(*cobra.Command, []string) error { return o.run() },
	}
	f := flagsOf(cmd)
	f.add(option{
		name: "expect", value: "gpus", usage: "fail unless the machine has these GPUs, such as 8\nor 8xH100; 'gpu[1-4]=8' applies to those hosts only",
		set: appendEach(&o.policy.Expect, fleet.ParseExpectation),
	})
	f.add(option{
		name: "ignore", value: "code", usage: "do not fail for findings with this code; write\nCODE:3 for one GPU, or HOST=CODE for one host",
		choices: wordsOf(device.Codes), set: appendEach(&o.policy.Ignore, fleet.ParseIgnore),
	})
	failures := append(words([]device.Severity{device.Warning, device.Error}), words(device.Codes)...)
	f.add(option{
		name: "fail-on", value: "list", usage: "what makes check fail: warning (default) or error;\nto fail on errors and on one kind of warning, add its\ncode, as in --fail-on error,link-degraded",
		choices: wordsOf(failures), set: eachWord(appendNew((*[]string)(&o.policy.FailOn), oneOf(failures))),
	})
	f.BoolVar(&o.policy.Visible, "visible", false, "skip GPUs that are hidden from this job or container")
	f.add(option{
		name: "hosts", value: "range", usage: "the hosts that must answer, such as 'gpu[001-128]'", set: o.policy.Hosts.Add,
	})
	f.add(option{
		name: "python", value: "path", usage: "import torch, JAX and TensorFlow in this Python or\nvenv, and compare the GPUs that they see",
		set: once(into(&o.python, parsePath)),
	})
	// This takes the place of the option that all commands share, to allow one more format.
	f.format(&o.format, render.Prom, render.Nodeset)
	o.output.addNoHeader(f, "CSV")
	o.output.addOut(f)
	return cmd
}

// appendEach keeps every value.
func appendEach[T any](all *[]T, parse func(string) (T, error)) setter {
	return func(s string) error {
		v, err := parse(s)
		*all = append(*all, v)
		return err
	}
}

func (o *checkOptions) run() error {
	env := o.src.env
	switch {
	case !o.policy.Hosts.IsEmpty() && !o.src.isSaved():
		return misuse("--hosts needs --inventory: it lists the hosts whose inventories you collected, and devctl contacts no host itself")
	case o.python != "" && o.src.isElsewhere():
		return misuse("--python imports the frameworks on this machine, so it cannot be used with --root or --inventory")
	}
	o.src.machine.Python = o.python
	o.src.machine.Wake = device.WakeAll // whether a sleeping GPU works can only be learnt by waking it

	survey := fleet.NewSurvey(o.policy)
	o.src.listed = survey.Hosts
	err := o.src.eachHost(survey.Need(), func(h saved.Host) bool {
		switch {
		case h.Inventory != nil:
			survey.Add(h.Inventory)
		case h.IsOtherText:
			survey.AddOtherText(h.Problem.Error())
			showsOnlyFindings := o.format == render.Nodeset || o.format == render.CSV
			if showsOnlyFindings && o.policy.Hosts.IsEmpty() {
				env.say("some of the input is not an inventory, so this output may leave out hosts that failed; name all hosts with --hosts")
			}
		default:
			survey.AddSilent(h.Name, h.Problem.Error())
		}
		return true
	})
	// After Ctrl-C, what is known so far is shown, but replaces no file.
	showsPart := o.src.interrupted && o.output.file == ""
	if err != nil && !showsPart {
		return err
	}
	report := survey.Report()
	if o.format == render.Nodeset {
		_, nameless := report.Failing()
		for _, host := range nameless {
			env.say(strconv.Quote(host) + " fails too, but is not a host name; -o table says why it fails")
		}
	}
	err = o.output.emit(env.Out, o.format, func(out destination) error { return out.Check(report) })
	switch {
	case err != nil:
		return err
	case o.src.interrupted:
		return exit(exitCannotTell)
	}
	return exit(report.ExitStatus())
}
