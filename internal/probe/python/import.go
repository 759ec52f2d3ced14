package python

import (
	"cmp"
	"context"
	_ "embed" // the script
	"errors"
	"fmt"
	"os"
	"os/exec"
	"strings"
	"sync"
	"time"

	"github.com/go-json-experiment/json"

	"devctl/internal/device"
)

//go:embed import.py
var script string

// marker starts each of the script's answers, among whatever else Python prints. An answer is part of a
// device.Build. The first gives only the path, so that a framework whose import crashes is known to be there.
const marker = "\ndevctl-answer "

// Import imports each framework that an interpreter or a virtual environment has, in a process of its own,
// and returns what they see. If it has none, or does not run, torch's view says so.
func (f Finder) Import(python string, timeout time.Duration) (found device.Frameworks) {
	// A directory comes before a program of its name, as with env.
	program := pythonOf(python)
	if info, err := os.Stat(python); program == "" && (err != nil || !info.IsDir() || isPython(python)) {
		program = f.lookPath(python)
	}
	failures := make([]error, len(device.FrameworkNames))
	var wg sync.WaitGroup
	for i, name := range device.FrameworkNames {
		wg.Go(func() {
			told, err := ask(program, name, timeout)
			if failures[i] = err; told.Path != "" {
				*found.Of(name) = f.withFiles(name, told, python, err)
			}
		})
	}
	wg.Wait()
	if found == (device.Frameworks{}) {
		why := cmp.Or(cmp.Or(failures...), errors.New("none of them is installed"))
		found.Torch = &device.Build{View: &device.View{Python: python, Error: why.Error(), HasNone: cmp.Or(failures...) == nil}}
	}
	return found
}

// withFiles joins what a framework told, perhaps before a failure, to what its files say.
func (f Finder) withFiles(name device.Framework, told device.Build, python string, failure error) *device.Build {
	env := environment{f, told.Python}
	b := readers[name](env, told.Path)
	b.Path, b.Version = told.Path, cmp.Or(told.Version, b.Version, unknownVersion)
	b.Vendor, b.Toolkit = cmp.Or(told.Vendor, b.Vendor), cmp.Or(told.Toolkit, b.Toolkit)
	if len(b.Archs) == 0 { // on ROCm, a GPU needs kernels in rocBLAS too, so its list stands
		b.Archs = told.Archs
	}
	if b.View = told.View; failure != nil {
		b.View = &device.View{Error: failure.Error()}
	}
	b.View.Python, b.View.Error = python, device.Brief(match(b.View.Error, `(.*\S)`), 300) // its first line
	return env.complete(name, b)
}

// ask returns the script's answers, and an error if it did not get to its end.
func ask(python string, name device.Framework, timeout time.Duration) (told device.Build, err error) {
	if python == "" {
		return told, errors.New("that is neither a program nor the directory of a virtual environment")
	}
	ctx, cancel := context.WithTimeout(context.Background(), timeout)
	defer cancel()
	var stdout, stderr tail
	cmd := exec.CommandContext(ctx, python, "-c", script, string(name))
	cmd.Stdout, cmd.Stderr = &stdout, &stderr
	cmd.WaitDelay = 100 * time.Millisecond // a child of Python's may hold the pipes open
	if _, err := cmd.StdinPipe(); err != nil {
		return told, err
	}
	err = runWithChildren(cmd)

	for _, text := range strings.Split(string(stdout), marker)[1:] {
		answer, _, _ := strings.Cut(text, "\n")
		_ = json.Unmarshal([]byte(answer), &told) // a damaged one is none
	}
	switch {
	case told.View != nil:
		return told, nil
	case ctx.Err() != nil:
		return told, fmt.Errorf("it did not answer within %s", timeout)
	case cmd.ProcessState == nil:
		return told, err
	}
	ending := "it ended without an answer (" + cmd.ProcessState.String() + ")"
	if said := match(string(stderr), `(.*\S)\s*\z`); said != "" {
		ending += ": " + said
	}
	return told, errors.New(ending)
}

// tail keeps the end of what is written to it.
type tail []byte

func (t *tail) Write(p []byte) (int, error) {
	const size = 64 << 10
	*t = append(*t, p...)
	*t = (*t)[max(0, len(*t)-size):]
	return len(p), nil
}
