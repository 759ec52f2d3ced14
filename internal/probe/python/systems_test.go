//go:build unix

package python

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestTheUsersOwnPackagesAreFoundAsEachSystemsPythonFindsThem(t *testing.T) {
	const store = "PythonSoftwareFoundation.Python.3.12_qbz5n2kfra8p0"
	const framework = "Frameworks/Python.framework/Versions/3.12"
	for name, c := range map[string]struct {
		os, python, site string
		others           []string
	}{
		"python.org's on Windows": {"windows", "Python312/python", "Roaming/Python/Python312/site-packages", []string{"Python312/python312.dll"}},
		"the Store's": {
			"windows", "WindowsApps/python", "Local/Packages/" + store + "/LocalCache/local-packages/Python312/site-packages",
			[]string{"WindowsApps/" + store + "/python", "WindowsApps/" + strings.Replace(store, "12", "9", 1) + "/python"},
		},
		"a Mac's framework build": {"darwin", framework + "/bin/python3", "Library/Python/3.12/lib/python/site-packages", nil},
	} {
		t.Run(name, func(t *testing.T) {
			home := t.TempDir()
			for _, file := range append(c.others, c.python, c.site+"/torch/version.py") {
				_ = os.MkdirAll(filepath.Dir(filepath.Join(home, file)), 0o755)
				_ = os.WriteFile(filepath.Join(home, file), []byte("__version__ = '2.9.0'"), 0o755)
			}
			variables := map[string]string{
				"HOME": home, "APPDATA": home + "/Roaming", "LOCALAPPDATA": home + "/Local", "PATH": filepath.Dir(home + "/" + c.python),
			}
			finder := Finder{OS: c.os, LookupEnv: func(name string) (string, bool) { return variables[name], true }}
			if found := finder.Find(nil); found.Torch == nil {
				t.Error("torch was not found")
			}
		})
	}
}

func TestApplesPythonIsThatOfTheDeveloperTools(t *testing.T) {
	tools := t.TempDir()
	_ = os.MkdirAll(tools+"/usr/bin", 0o755)
	_ = os.WriteFile(tools+"/usr/bin/python3", nil, 0o755)
	finder := Finder{OS: "darwin", LookupEnv: func(string) (string, bool) { return tools, true }}
	if got := finder.behindAppleShim("/usr/bin/python3"); got != tools+"/usr/bin/python3" {
		t.Errorf("got %s", got)
	}
}
