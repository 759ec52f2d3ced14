package python

import (
	"cmp"
	"iter"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
)

// path yields the directories of sys.path in their order. A package directory is listed only once the caller has gone past it.
func (e environment) path() iter.Seq[string] {
	return func(yield func(string) bool) {
		dirs := slices.Concat(filepath.SplitList(e.getenv("PYTHONPATH")), e.packageDirs())
		for i := 0; i < len(dirs) && yield(dirs[i]); i++ {
			isKnown := func(dir string) bool { return slices.Contains(dirs, dir) }
			dirs = slices.Insert(dirs, i+1, slices.DeleteFunc(addedBy(dirs[i]), isKnown)...)
		}
	}
}

// addedBy returns the directories that a package directory's .pth files and editable installs of a framework add.
func addedBy(site string) (added []string) {
	if !strings.HasSuffix(site, "-packages") { // Python reads no such file in other directories
		return nil
	}
	addsNothing := func(name string) bool {
		return name[0] == '.' || !strings.HasSuffix(name, ".pth") && !strings.HasSuffix(name, "_finder.py")
	}
	for _, name := range slices.Sorted(slices.Values(slices.DeleteFunc(list(site), addsNothing))) {
		if strings.HasSuffix(name, ".pth") {
			added = append(added, parsePathFile(read(site, name), site)...)
		} else if dir := match(read(site, name), editableMapping); dir != "" {
			added = append(added, filepath.Dir(dir))
		}
	}
	return added
}

// editableMapping reads setuptools' line: MAPPING = {'torch': '/src/pytorch/torch', …}
const editableMapping = `'(?:torch|jax|tensorflow)': '([^']*)`

// parsePathFile reads a .pth file, in which each line is a directory, a comment or code. Of code it takes only the
// strings beside site.addsitedir, by which uv lays one environment over another.
func parsePathFile(text, site string) (dirs []string) {
	for line := range strings.Lines(text) {
		switch line = strings.TrimSpace(line); {
		case strings.Contains(line, "addsitedir("):
			for _, quoted := range matches(strings.ReplaceAll(line, "'", `"`), `"[^"]+"`) {
				dir, _ := strconv.Unquote(quoted)
				dirs = append(dirs, resolve(site, dir))
			}
		case line != "" && line[0] != '#' && !strings.HasPrefix(line, "import "):
			dirs = append(dirs, resolve(site, line))
		}
	}
	return dirs
}

// packageDirs returns the interpreter's package directories in the order of sys.path.
func (e environment) packageDirs() (dirs []string) {
	resolved, _ := filepath.EvalSymlinks(e.python)
	prefix, venv := prefixOf(cmp.Or(resolved, e.python)), prefixOf(e.python)
	name := filepath.Base(resolved)
	if !strings.Contains(name, ".") { // a copied interpreter does not tell its version; its lib directory does
		for _, dir := range list(venv, "lib") {
			if isPython(dir) {
				name = max(name, dir)
			}
		}
	}
	if config := read(venv, "pyvenv.cfg"); config != "" {
		dirs = e.siteDirs(venv, name)
		if !strings.Contains(strings.ToLower(config), "system-site-packages = true") {
			return dirs
		}
		prefix = prefixOf(filepath.Join(match(config, `^home = (.*\S)`), name))
	}
	if e.getenv("PYTHONNOUSERSITE") == "" {
		dirs = append(dirs, e.userDir(prefix, name))
	}
	if prefix == "/usr" { // where pip installs for the system's Python
		dirs = append(dirs, e.siteDirs("/usr/local", name)...)
	}
	if strings.Contains(prefix, "/Python3.framework/") { // the same for Apple's
		dirs = append(dirs, filepath.Join("/Library/Python", filepath.Base(prefix), "site-packages"))
	}
	debians := filepath.Join(prefix, "lib", "python3", "dist-packages")
	return append(append(dirs, e.siteDirs(prefix, name)...), debians)
}

// userDir is the directory of pip install --user. It follows _getuserbase and _get_path in CPython's site.py.
func (e environment) userDir(prefix, name string) string {
	base := e.getenv("PYTHONUSERBASE")
	switch {
	case e.OS == "windows":
		return e.userDirOnWindows(prefix, base)
	case e.OS == "darwin" && strings.Contains(prefix, ".framework/Versions/"): // Apple's, Homebrew's and python.org's
		base = cmp.Or(base, filepath.Join(e.getenv("HOME"), "Library", "Python", filepath.Base(prefix)))
		return filepath.Join(base, "lib", "python", "site-packages")
	}
	return filepath.Join(cmp.Or(base, filepath.Join(e.getenv("HOME"), ".local")), "lib", name, "site-packages")
}

// prefixOf returns the directory of the environment that a program belongs to.
func prefixOf(program string) string {
	dir := filepath.Dir(program)
	if base := filepath.Base(dir); base == "bin" || base == "Scripts" {
		return filepath.Dir(dir)
	}
	return dir
}

// siteDirs takes the interpreter's name with its version, such as python3.12.
func (e environment) siteDirs(prefix, name string) []string {
	if e.OS == "windows" {
		return []string{filepath.Join(prefix, "Lib", "site-packages")}
	}
	return []string{
		filepath.Join(prefix, "lib", name, "site-packages"),
		filepath.Join(prefix, "lib64", name, "site-packages"),
		filepath.Join(prefix, "lib", name, "dist-packages"),
	}
}
