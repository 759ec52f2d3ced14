package python

import (
	"bufio"
	"cmp"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
)

// projectVenv is where uv, PDM and most guides put a project's environment.
const projectVenv = ".venv"

// interpreterOf returns the Python that a command itself names, or "": it is one, a script whose #! line is one, or uv run.
func (f Finder) interpreterOf(command []string) string {
	if len(command) == 0 {
		return ""
	}
	program := f.lookPath(command[0])
	switch {
	case program == "", isPython(program):
		return program
	case nameOf(program) == "py" && f.OS == "windows":
		return f.chosenByLauncher(command[1:])
	case nameOf(program) == "uv" && slices.Contains(command, "run"):
		return pythonOf(nearest(cmp.Or(f.getenv("UV_PROJECT_ENVIRONMENT"), projectVenv)))
	}
	if python := match(firstLineOf(program), `^#!(?:.*\s)?(\S*python[\d.t]*)(?:\s|$)`); python != "" { // perhaps after env
		return f.lookPath(python)
	}
	// A console script has no such line on Windows, or where the interpreter's path is long or has a blank.
	resolved, _ := filepath.EvalSymlinks(program)
	if venv := prefixOf(resolved); filepath.Dir(resolved) != venv && exists(venv, "pyvenv.cfg") {
		return pythonOf(venv)
	}
	return ""
}

func nameOf(program string) string { return strings.TrimSuffix(filepath.Base(program), ".exe") }

// isPython accepts python, python3 and python3.13t, but not python3-config.
func isPython(program string) bool {
	version, found := strings.CutPrefix(nameOf(program), "python")
	return found && strings.Trim(version, "0123456789.tw") == ""
}

func firstLineOf(program string) string {
	file, err := os.Open(program)
	if err != nil {
		return ""
	}
	defer func() { _ = file.Close() }()
	line, _ := bufio.NewReader(file).ReadSlice('\n')
	return string(line)
}

// lookPath returns the file that a program's name stands for, or "". Links are kept, since they lead out of a venv.
func (f Finder) lookPath(name string) string {
	if filepath.Base(name) != name {
		return executable(name)
	}
	return f.firstOnPath(name)
}

func (f Finder) firstOnPath(names ...string) string {
	for _, dir := range filepath.SplitList(f.getenv("PATH")) {
		for _, name := range names {
			if path := executable(filepath.Join(dir, name)); path != "" {
				return path
			}
		}
	}
	return ""
}

func executable(path string) string {
	found, _ := exec.LookPath(absolute(path))
	return found
}

// defaultPython is the first on PATH. On Windows that is often only a link to the Store, and people use py.
func (f Finder) defaultPython() string {
	python := f.firstOnPath("python", "python3")
	if f.OS == "windows" && (python == "" || isStoreAlias(python) && f.storePackage(python) == "") {
		return f.chosenByLauncher(nil)
	}
	return python
}

// pythonOf returns a virtual environment's interpreter, or "".
func pythonOf(venv string) string {
	if venv == "" {
		return ""
	}
	for _, python := range [...]string{"bin/python", "bin/python3", "Scripts/python", "python.exe"} {
		if path := executable(filepath.Join(venv, python)); path != "" {
			return path
		}
	}
	return ""
}

// behindShim returns the interpreter that a pyenv shim would start.
func (f Finder) behindShim(python string) string {
	root, isShim := strings.CutSuffix(filepath.Dir(python), "/shims")
	if !isShim {
		return python
	}
	versions := cmp.Or(f.getenv("PYENV_VERSION"), read(nearest(".python-version")), read(root, "version"))
	first, _, _ := strings.Cut(strings.ReplaceAll(versions, "\n", ":"), ":")
	return filepath.Join(root, "versions", strings.TrimSpace(first), "bin", "python")
}

// nearest looks for a name in the current directory and those above it. It returns the path, or "".
func nearest(name string) string {
	for dir := absolute("."); ; dir = filepath.Dir(dir) {
		if path := resolve(dir, name); exists(path) {
			return path
		}
		if dir == filepath.Dir(dir) {
			return ""
		}
	}
}

// resolve returns a path that may be relative to a directory.
func resolve(dir, path string) string {
	if filepath.IsAbs(path) {
		return path
	}
	return filepath.Join(dir, path)
}
