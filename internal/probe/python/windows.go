package python

import (
	"cmp"
	"maps"
	"path/filepath"
	"slices"
	"strings"
)

// userDirOnWindows is named after the release, as in Python312, which only the interpreter's files tell.
func (e environment) userDirOnWindows(prefix, base string) string {
	release := match(strings.Join(list(prefix), "\n"), `^python(3\d+)\.dll$`)
	usual := filepath.Join(e.getenv("APPDATA"), "Python")
	if store := e.storePackage(filepath.Join(prefix, filepath.Base(e.python))); store != "" {
		release = "3" + match(store, `Python\.3\.(\d+)_`)
		usual = filepath.Join(e.getenv("LOCALAPPDATA"), "Packages", store, "LocalCache", "local-packages")
	}
	if variant := match(filepath.Base(prefix), `(-arm64|-32)$`); variant != "" { // as sys.winver has it
		release += variant
	}
	return filepath.Join(cmp.Or(base, usual), "Python"+release, "site-packages")
}

func isStoreAlias(python string) bool { return strings.Contains(python, "WindowsApps") }

// storePackage names the Microsoft Store's Python that an alias in WindowsApps starts, or gives "".
// Each has a directory of aliases there. For plain python.exe, the newest is taken.
func (f Finder) storePackage(python string) string {
	const pattern = `PythonSoftwareFoundation\.Python\.[\d.]+_\w+`
	if !isStoreAlias(python) {
		return ""
	}
	if own := match(python, "("+pattern+")"); own != "" {
		return own
	}
	byVersion := map[string]string{}
	for _, name := range matches(strings.Join(list(filepath.Dir(python)), "\n"), pattern) {
		byVersion[match(name, `Python\.([\d.]+)_`)] = name
	}
	return newest(byVersion, strings.TrimPrefix(nameOf(python), "python"))
}

// chosenByLauncher returns the interpreter that py starts for its arguments, by the rules in "Using Python on Windows".
func (f Finder) chosenByLauncher(args []string) string {
	version := ""
	if len(args) > 0 {
		version = match(args[0], `^-(?:V:)?(\d[\d.]*)`)
	}
	if active := pythonOf(f.getenv("VIRTUAL_ENV")); version == "" && active != "" {
		return active
	}
	return newest(registeredPythons(), cmp.Or(version, f.getenv("PY_PYTHON")))
}

// newest returns the value for the highest version that starts with wanted, such as 3 or 3.12; or "".
func newest(byVersion map[string]string, wanted string) string {
	versions := slices.DeleteFunc(slices.Collect(maps.Keys(byVersion)), func(version string) bool {
		return wanted != "" && !strings.HasPrefix(version+".", wanted+".")
	})
	if len(versions) == 0 {
		return ""
	}
	// 3.9 is older than 3.10.
	return byVersion[slices.MaxFunc(versions, func(a, b string) int { return cmp.Or(len(a)-len(b), cmp.Compare(a, b)) })]
}
