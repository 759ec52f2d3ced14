//go:build unix

package torch

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"devctl/internal/device"
)

func TestParse(t *testing.T) {
	for text, want := range map[string]device.Torch{
		"__version__ = '2.9.0+cu128'\ncuda: Optional[str] = '12.8'\nhip: Optional[str] = None\n": {Version: "2.9.0+cu128", Vendor: device.NVIDIA, Toolkit: "12.8"},
		"__version__ = \"2.4.1\"\r\ncuda = None\r\nhip = '6.1.4'\r\n":                            {Version: "2.4.1", Vendor: device.AMD, Toolkit: "6.1.4"},
		"__version__ = '2.9.0'\nxpu = '20250101'\n":                                              {Version: "2.9.0", Vendor: device.Intel, Toolkit: "20250101"},
		"__all__ = ['cuda', 'hip']\n__version__ = '2.9.0'\ncuda = None\n":                        {Version: "2.9.0"},
	} {
		if got := Parse(text, "linux"); got == nil || *got != want {
			t.Errorf("%q: got %v, want %v", text, got, want)
		}
	}
}

// Each layout holds a torch of version "right", and others that Python would not import.
func TestLayouts(t *testing.T) {
	const system = "usr/bin/python3.12 usr/bin/python3>python3.12 "
	for name, layout := range map[string]string{
		"system":      "PATH=usr/bin " + system + "usr/lib/python3/dist-packages:right usr/lib/python3.9/site-packages:wrong",
		"user":        "PATH=usr/bin " + system + "usr/lib/python3.12/site-packages:wrong .local/lib/python3.12/site-packages:right",
		"conda":       "PATH=env/bin,usr/bin " + system + "env/bin/python3.10 env/bin/python>python3.10 env/lib/python3.10/site-packages:right usr/lib/python3.12/site-packages:wrong",
		"venv":        "PATH=v/bin " + system + "v/bin/python>../../usr/bin/python3 v/pyvenv.cfg=false v/lib/python3.12/site-packages:right .local/lib/python3.12/site-packages:wrong",
		"copied venv": "PATH=v/bin v/bin/python v/pyvenv.cfg=false v/lib/python3.11/site-packages:right",
		"open venv":   "PATH=v/bin " + system + "v/bin/python>../../usr/bin/python3 v/pyvenv.cfg=true usr/lib/python3.12/site-packages:right",
		"closed venv": "PATH=v/bin " + system + "v/bin/python>../../usr/bin/python3 v/pyvenv.cfg=false usr/lib/python3.12/site-packages:wrong",
		"PYTHONPATH":  "PATH=usr/bin PYTHONPATH=src " + system + "src:right usr/lib/python3.12/site-packages:wrong",
	} {
		t.Run(name, func(t *testing.T) {
			root := t.TempDir()
			t.Setenv("HOME", root)
			t.Setenv("PYTHONPATH", "")
			t.Setenv("PYTHONNOUSERSITE", "")
			t.Setenv("PYTHONUSERBASE", "")
			for item := range strings.FieldsSeq(layout) {
				if err := place(t, root, item); err != nil {
					t.Fatal(err)
				}
			}
			if got := Installed(); (got != nil) != strings.Contains(layout, "right") || got != nil && got.Version != "right" {
				t.Fatalf("got %v", got)
			}
		})
	}
}

func place(t *testing.T, root, item string) error {
	at := func(path string) string {
		_ = os.MkdirAll(filepath.Dir(filepath.Join(root, path)), 0o755)
		return filepath.Join(root, path)
	}
	if name, value, ok := strings.Cut(item, "="); ok && strings.HasSuffix(name, "PATH") {
		t.Setenv(name, root+"/"+strings.ReplaceAll(value, ",", ":"+root+"/"))
		return nil
	} else if ok {
		return os.WriteFile(at(name), []byte("home = "+root+"/usr/bin\ninclude-system-site-packages = "+value), 0o644)
	}
	if link, target, ok := strings.Cut(item, ">"); ok {
		return os.Symlink(target, at(link))
	}
	if dir, version, ok := strings.Cut(item, ":"); ok {
		return os.WriteFile(at(dir+"/torch/version.py"), []byte("__version__ = '"+version+"'"), 0o644)
	}
	return os.WriteFile(at(item), nil, 0o755)
}
