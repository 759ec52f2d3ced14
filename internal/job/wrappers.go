package job

import (
	"path/filepath"
	"slices"
	"strings"

	"devctl/internal/hint"
	"devctl/internal/stack"
)

// ProgramName is the name by which devctl knows a program, on any system.
func ProgramName(path string) string {
	return strings.TrimSuffix(strings.ToLower(filepath.Base(path)), ".exe")
}

// WithoutEnv returns a command line from its own program on, past env and its settings.
func WithoutEnv(command []string) []string {
	for len(command) > 0 && ProgramName(command[0]) == "env" {
		_, command = envOptions.split(command[1:])
	}
	return command
}

// optionSyntax says which of a program's options take the next word as their value.
type optionSyntax struct {
	short string
	long  []string
}

var (
	envOptions  = optionSyntax{"uCSaP", []string{"--unset", "--chdir", "--split-string", "--argv0"}}
	sudoOptions = optionSyntax{"ugCDhpRrTtU", []string{
		"--user", "--group", "--close-from", "--chdir", "--host", "--prompt", "--chroot", "--role",
		"--command-timeout", "--type", "--other-user",
	}}
	screenOptions = optionSyntax{"cehpsStT", []string{"-Logfile"}}
	dockerOptions = optionSyntax{"cHl", []string{"--config", "--context", "--host", "--log-level", "--connection", "--url"}}
)

// split returns the options that lead the arguments, with -dm as -d and -m and without their values, and what follows them.
// Settings such as A=1 are skipped.
func (syntax optionSyntax) split(args []string) (options, rest []string) {
	for len(args) > 0 {
		word, takesNext := args[0], false
		switch {
		case word == "-", strings.HasPrefix(word, "--"), slices.Contains(syntax.long, word):
			name, _, _ := strings.Cut(word, "=")
			options = append(options, name)
			takesNext = slices.Contains(syntax.long, word)
		case strings.HasPrefix(word, "-"):
			for i, letter := range word[1:] {
				options = append(options, "-"+string(letter))
				if strings.ContainsRune(syntax.short, letter) { // the rest of the word, if any, is its value
					takesNext = i == len(word)-2
					break
				}
			}
		case !strings.Contains(word, "="):
			return options, args
		}
		args = args[1:]
		if takesNext && len(args) > 0 {
			args = args[1:]
		}
	}
	return options, nil
}

// CheckCommand refuses a command that drops the job's variables, or hands its work to a server.
// The work would then run on whichever GPU it likes, although devctl had named one.
func CheckCommand(command []string) error {
	if len(command) == 0 {
		return nil
	}
	has := func(options []string, wanted ...string) bool {
		return slices.ContainsFunc(options, func(option string) bool { return slices.Contains(wanted, option) })
	}
	switch program, args := ProgramName(command[0]), command[1:]; program {
	case "tmux":
		return hint.Errorf("put devctl inside: tmux new -d 'devctl best -- COMMAND'",
			"tmux hands its command to a server, where it would have neither the GPU's variables nor its claim")
	case "screen":
		if options, _ := screenOptions.split(args); has(options, "-d") && has(options, "-m") {
			return hint.Errorf("put devctl inside: screen -dm devctl best -- COMMAND",
				"screen -dm hands its command to a server, where it would not have the GPU's claim")
		}
	case "env":
		options, rest := envOptions.split(args)
		if has(options, "-i", "-", "--ignore-environment") {
			return hint.Errorf(`put env first: env -i PATH="$PATH" devctl best -- COMMAND`,
				"env -i drops the variables that limit the job to its GPU")
		}
		return CheckCommand(rest)
	case "sudo":
		options, rest := sudoOptions.split(args)
		if !has(options, "-E", "--preserve-env") {
			return hint.Errorf("keep them with -E: devctl best -- sudo -E COMMAND",
				"sudo drops the variables that limit the job to its GPU")
		}
		return CheckCommand(rest)
	case "docker", "podman":
		return checkContainer(program, args)
	}
	return nil
}

func checkContainer(program string, args []string) error {
	_, rest := dockerOptions.split(args)
	if len(rest) > 0 && rest[0] == "container" {
		rest = rest[1:]
	}
	namesVariable := func(arg string) bool {
		isNamed := func(variable string) bool { return strings.Contains(arg, variable) }
		return isNamed(DeviceVariable) || slices.ContainsFunc(stack.VisibilityVariables(), isNamed)
	}
	if len(rest) == 0 || rest[0] != "run" || slices.ContainsFunc(rest, namesVariable) {
		return nil
	}
	return hint.Errorf("pass them in (for AMD, HIP_VISIBLE_DEVICES): devctl best -- "+program+
		" run --gpus all -e CUDA_VISIBLE_DEVICES -e CUDA_DEVICE_ORDER IMAGE",
		"%s run does not give the container the variables that limit the job to its GPU", program)
}
