// Package python finds the frameworks that a command would import. It reads files
// alone, since starting Python would take a second; only [Finder.Import] starts one.
package python

import (
	"cmp"
	"os"
	"path/filepath"
	"regexp"
	"runtime"
	"slices"
	"strings"

	"devctl/internal/device"
)

// Finder looks for frameworks under one set of variables.
type Finder struct {
	LookupEnv func(string) (string, bool)
	// OS is the system whose layout of Python's directories is followed.
	OS string
	// OnlyTorch leaves out the others, unless torch is a CPU build: whether that is a fault depends on them.
	OnlyTorch bool
}

func (f Finder) getenv(name string) string {
	value, _ := f.LookupEnv(name)
	return value
}

// Find returns the frameworks of the command's own interpreter, else of VIRTUAL_ENV, else of the first Python
// on PATH. If that has none and there is no command, those of the current directory's .venv.
func (f Finder) Find(command []string) device.Frameworks {
	own := f.interpreterOf(command)
	if python := cmp.Or(own, pythonOf(f.getenv("VIRTUAL_ENV"))); python != "" {
		return f.installedFor(python, own != "")
	}
	found := f.installedFor(f.defaultPython(), false)
	if found == (device.Frameworks{}) && len(command) == 0 {
		return f.installedFor(pythonOf(projectVenv), false)
	}
	return found
}

func (f Finder) installedFor(python string, isJobs bool) (found device.Frameworks) {
	if python == "" {
		return found
	}
	env := environment{f, f.behindAppleShim(f.behindShim(python))}
	path := env.path()
	for _, name := range device.FrameworkNames {
		for dir := range path {
			dir = absolute(filepath.Join(dir, string(name)))
			if build := readers[name](env, dir); build.Version != "" {
				build.Path, build.IsJobs = dir, isJobs
				*found.Of(name) = env.complete(name, build)
				break
			}
		}
		if f.OnlyTorch && (found.Torch == nil || found.Torch.Vendor != "") {
			break
		}
		path = slices.Values(slices.Collect(path)) // so that the others list each directory once
	}
	return found
}

// environment is what one interpreter can import.
type environment struct {
	Finder
	python string
}

// complete adds what the variables and the installer's record say of a build.
func (e environment) complete(name device.Framework, b device.Build) *device.Build {
	b.Overrides = e.overrides(name, b.Vendor)

	record := b.Path + "-" + b.Version + ".dist-info"
	if plain, _, _ := strings.Cut(b.Version, "+"); !exists(record) { // as for PyPI's torch, and for tensorflow_cpu
		records, _ := filepath.Glob(b.Path + "*-" + plain + ".dist-info")
		record = cmp.Or(append(records, record)...)
	}
	b.ForArm = runtime.GOARCH == "arm64" || strings.Contains(read(record, "WHEEL"), "aarch64")

	// Under uv run --with, the package is in another environment than the interpreter's own.
	python := e.python
	if venv, _, _ := strings.Cut(b.Path, "/lib/python"); exists(venv, "pyvenv.cfg") {
		python = cmp.Or(pythonOf(venv), python)
	}
	b.Python = filepath.ToSlash(python) // which Windows takes too, and no shell changes
	b.Installer = installerOf(prefixOf(python), read(record, "INSTALLER"))
	if name == device.FrameworkTorch {
		b.Companions = slices.DeleteFunc([]string{"torchvision", "torchaudio"}, func(companion string) bool {
			return !exists(filepath.Dir(b.Path), companion)
		})
	}
	if b.Installer == device.Conda || b.Installer == device.Micromamba {
		records := strings.Join(list(prefixOf(python), "conda-meta"), "\n")
		b.CPUPins = slices.DeleteFunc(slices.Clone(cpuPins[name]), func(pin string) bool {
			return match(records, `^(`+pin+`)-\d`) == ""
		})
	}
	return &b
}

// cpuPins are the conda packages that keep each framework to its CPU build.
var cpuPins = map[device.Framework][]string{
	device.FrameworkTorch: {"pytorch-cpu", "cpuonly"}, device.FrameworkTensorFlow: {"tensorflow-cpu"},
}

// installerOf returns the tool that manages an environment, given the one that installed the package.
func installerOf(prefix, recorded string) device.Installer {
	isUV := recorded == "uv" || strings.Contains(read(prefix, "pyvenv.cfg"), "\nuv =")
	switch {
	case isUV && exists(prefix, "..", "uv.lock"):
		return device.UVProject
	case isUV && strings.Contains(prefix, "archive-v"): // in uv's cache
		return device.UVRun
	case isUV:
		return device.UV
	case recorded == "pip" || !exists(prefix, "conda-meta"):
		return device.Pip
	case match(read(prefix, "conda-meta", "history"), `^# cmd: .*?(micromamba)(?:\.exe)? `) != "":
		return device.Micromamba
	}
	return device.Conda
}

// match returns the first group of a pattern's first match, or "". The pattern's ^ and $ are those of a line.
func match(text, pattern string) string {
	if found := regexp.MustCompile("(?m)" + pattern).FindStringSubmatch(text); found != nil {
		return found[1]
	}
	return ""
}

// matches returns all of a pattern's matches.
func matches(text, pattern string) []string {
	return regexp.MustCompile(pattern).FindAllString(text, -1)
}

// read returns a file's trimmed text, or "".
func read(path ...string) string {
	text, _ := os.ReadFile(filepath.Join(path...))
	return strings.TrimSpace(strings.TrimPrefix(string(text), "\ufeff"))
}

func exists(path ...string) bool {
	_, err := os.Stat(filepath.Join(path...))
	return err == nil
}

// list returns a directory's names, unsorted.
func list(path ...string) []string {
	directory, err := os.Open(filepath.Join(path...))
	if err != nil {
		return nil
	}
	defer func() { _ = directory.Close() }()
	names, _ := directory.Readdirnames(0)
	return names
}

func absolute(path string) string {
	whole, _ := filepath.Abs(path)
	return cmp.Or(whole, path)
}
