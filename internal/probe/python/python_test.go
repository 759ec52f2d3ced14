//go:build unix

package python

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"
)

// Each case is a package directory, as file=text pairs.
func TestFilesShowTheBuild(t *testing.T) {
	const (
		jax      = "jax/version.py=_version = \"0.6.2\"\n__version__ = _get_version_string()|jaxlib-0.6.2.dist-info/x|"
		tfInfo   = "tensorflow/python/platform/build_info.py="
		tfCPU    = tfInfo + "build_info = collections.OrderedDict([('is_cuda_build', False), ('is_rocm_build', False)])|"
		tfWheels = tfInfo + "build_info = collections.OrderedDict([('cuda_compute_capabilities', ['sm_60', 'compute_90']), " +
			"('cuda_version', '12.5.1'), ('is_cuda_build', True), ('is_rocm_build', False)])|"
	)
	for files, want := range map[string]string{
		"torch/version.py=__version__ = '2.9.0+cu128'\ncuda: Optional[str] = '12.8'\nhip: Optional[str] = None\n":                         "torch 2.9.0+cu128 nvidia 12.8",
		"torch/version.py=__version__ = \"2.4.1\"\r\ncuda = None\r\nhip = '6.1.4'\r\n":                                                    "torch 2.4.1 amd 6.1.4",
		"torch/version.py=__version__ = '2.9.0'\nxpu = '20250101'\n":                                                                      "torch 2.9.0 intel 20250101",
		"torch/version.py=__version__ = '2.9.0+cu126'\ncuda = '12.6'|torch-2.9.0.dist-info/WHEEL=Tag: cp312-cp312-manylinux_2_28_aarch64": "torch 2.9.0+cu126 nvidia 12.6 arm",

		jax: "jax 0.6.2",
		jax + "jax_cuda13_plugin-0.6.2.dist-info/x":             "jax 0.6.2 nvidia 13",
		jax + "jax_plugins/xla_cuda12/x":                        "jax 0.6.2 nvidia 12",
		jax + "jax_cuda12_plugin-0.6.2.post1.dist-info/x":       "jax 0.6.2 nvidia 12",
		jax + "jax_cuda12_plugin-0.4.30.dist-info/x":            "jax 0.6.2 nvidia 12 its plug-in 0.4.30 does not go with jaxlib 0.6.2",
		jax + "cuda/bindings/x|jaxlib/cuda_prng.py":             "jax 0.6.2",
		jax + "jaxlib/cuda/_solver.so":                          "jax 0.6.2 nvidia",
		jax + "jax_rocm7_plugin-0.6.0.dist-info/x":              "jax 0.6.2 amd",
		jax + "jax_metal-0.1.1.dist-info/x":                     "jax 0.6.2 apple",
		"jax/__pycache__/x|jaxtyping/version.py=_version = '1'": "",

		tfCPU + "tensorflow_cpu-2.19.1.dist-info/x|tensorflow_io-0.3.dist-info/x":       "tensorflow 2.19.1",
		tfCPU + "tensorflow-2.15.0.dist-info/x|intel_extension_for_tensorflow/x":        "tensorflow 2.15.0 intel",
		tfWheels + "tf_nightly-2.21.0.dev1.dist-info/x|keras_tensorflow-9.dist-info/x":  "tensorflow 2.21.0.dev1 nvidia 12.5 sm_60 compute_90",
		tfInfo + "build_info = {'cuda_version': '64_112', 'is_cuda_build': True}":       "tensorflow (version unknown) nvidia",
		tfInfo + "build_info = {'is_rocm_build': True}|tensorflow_rocm-2.1.dist-info/x": "tensorflow 2.1 amd",
	} {
		t.Chdir(t.TempDir())
		write(t, "v/bin/python", "")
		write(t, "v/pyvenv.cfg", "home = /nowhere")
		for file := range strings.SplitSeq(strings.TrimSuffix(files, "|"), "|") {
			name, text, _ := strings.Cut(file, "=")
			write(t, "v/lib/python3.12/site-packages/"+name, text)
		}
		found := finderIn(map[string]string{"VIRTUAL_ENV": "v"}).Find(nil)
		var words []string
		for _, f := range found.AllInstalled() {
			words = append(append(words, string(f.Framework), f.Version, string(f.Vendor), f.Toolkit, f.Flaw), f.Archs...)
			if f.ForArm && strings.Contains(files, "WHEEL") {
				words = append(words, "arm")
			}
		}
		if got := strings.Join(strings.Fields(strings.Join(words, " ")), " "); got != want {
			t.Errorf("%q: got %q, want %q", files, got, want)
		}
	}
}

func TestTheOthersAreLookedForOnlyIfNeeded(t *testing.T) {
	t.Chdir(t.TempDir())
	write(t, "bin/python", "")
	write(t, "site/jax/version.py", "_version = '0.6.2'")
	finder := finderIn(map[string]string{"PATH": "bin", "PYTHONPATH": "site"})
	finder.OnlyTorch = true
	for torch, wantsJAX := range map[string]bool{
		"": false, "__version__ = '2'\ncuda = '12.8'": false, "__version__ = '2'": runtime.GOOS != "darwin",
	} {
		write(t, "site/torch/version.py", torch)
		if found := finder.Find(nil); (found.JAX != nil) != wantsJAX {
			t.Errorf("beside the torch %q, JAX is %v", torch, found.JAX)
		}
	}
}

func TestOnlyTheCommandsOwnPythonIsTheJobs(t *testing.T) {
	t.Chdir(t.TempDir())
	write(t, "v/bin/python", "")
	write(t, "v/lib/python3.12/site-packages/torch/version.py", "__version__ = '2'")
	write(t, "train.py", "#!/usr/bin/env python\n")
	write(t, "train.sh", "#!/bin/sh\npython train.py\n")
	for command, want := range map[string]bool{
		"python x.py": true, "./train.py": true, "./train.sh": false, "/bin/sh -c python": false, "/usr/bin/env python": false, "": false,
	} {
		found := finderIn(map[string]string{"PATH": "v/bin"}).Find(strings.Fields(command))
		if found.Torch == nil || found.Torch.IsJobs != want {
			t.Errorf("%q: got %+v", command, found.Torch)
		}
	}
}

// Each layout holds a torch of version "right", and others that Python would not import.
func TestLayouts(t *testing.T) {
	const (
		system = "usr/bin/python3.12 usr/bin/python3>python3.12 "
		site   = "v/lib/python3.12/site-packages"
		venv   = system + "v/bin/python>../../usr/bin/python3 v/pyvenv.cfg=false "
		// An inactive environment beside the system's torch.
		inactive   = "PATH=usr/bin " + venv + site + ":right usr/lib/python3.12/site-packages:wrong "
		onlySystem = "PATH=usr/bin " + venv + site + ":wrong usr/lib/python3.12/site-packages:right "
		project    = "PATH=usr/bin " + system + ".venv/bin/python .venv/pyvenv.cfg=false .venv/lib/python3.9/site-packages"
	)
	for name, c := range map[string]struct{ layout, command, file, text string }{
		"system": {layout: "PATH=usr/bin " + system + "usr/lib/python3/dist-packages:right usr/lib/python3.9/site-packages:wrong"},
		"user":   {layout: "PATH=usr/bin " + system + "usr/lib/python3.12/site-packages:wrong .local/lib/python3.12/site-packages:right"},
		"conda": {layout: "PATH=env/bin,usr/bin " + system + "env/bin/python3.10 env/bin/python>python3.10 " +
			"env/lib/python3.10/site-packages:right usr/lib/python3.12/site-packages:wrong"},
		"venv":        {layout: "PATH=v/bin " + venv + site + ":right .local/lib/python3.12/site-packages:wrong"},
		"copied venv": {layout: "PATH=v/bin v/bin/python v/pyvenv.cfg=false v/lib/python3.11/site-packages:right"},
		"open venv":   {layout: "PATH=v/bin " + venv + "v/pyvenv.cfg=true usr/lib/python3.12/site-packages:right"},
		"closed venv": {layout: "PATH=v/bin " + venv + "usr/lib/python3.12/site-packages:wrong"},
		"PYTHONPATH":  {layout: "PATH=usr/bin PYTHONPATH=src " + system + "src:right usr/lib/python3.12/site-packages:wrong"},

		"VIRTUAL_ENV before PATH":           {layout: inactive + "VIRTUAL_ENV=v"},
		"a VIRTUAL_ENV that is gone":        {layout: onlySystem + "VIRTUAL_ENV=gone"},
		"the directory's .venv":             {layout: project + ":right"},
		"PATH before the directory's .venv": {layout: project + ":wrong usr/lib/python3.12/site-packages:right"},
		"a job does not use .venv":          {layout: project + ":wrong", command: "python3 train.py"},
		"uv run does":                       {layout: project + ":right usr/bin/uv usr/lib/python3.12/site-packages:wrong", command: "uv run train.py"},

		"the command's interpreter":    {layout: inactive, command: "v/bin/python train.py"},
		"the command before a venv":    {layout: onlySystem + "VIRTUAL_ENV=v", command: "python3 train.py"},
		"an interpreter with no torch": {layout: "PATH=usr/bin " + venv + "usr/lib/python3.12/site-packages:wrong", command: "v/bin/python"},
		"a wrapper's words":            {layout: onlySystem + "usr/bin/nice", command: "nice v/bin/python"},
		"another program":              {layout: onlySystem + "usr/bin/make", command: "make v/bin/python"},
		"a console script":             {inactive, "v/bin/torchrun x.py", "v/bin/torchrun", "#!ROOT/v/bin/python\r\nimport sys"},
		"env in a #! line":             {onlySystem + "VIRTUAL_ENV=v", "./x.py", "x.py", "#! /usr/bin/env -S python3 -u\n"},
		"a long #! line":               {inactive, "v/bin/x", "v/bin/x", "#!/bin/sh\n'''exec' \"ROOT/v/bin/python\" \"$0\" \"$@\"\n' '''"},
		"a relocatable script": {inactive, "v/bin/x", "v/bin/x",
			"#!/bin/sh\n" + `'''exec' "$(dirname -- "$(realpath -- "$0")")"/'python' "$0" "$@"`},
		"a script that runs itself": {onlySystem, "./x", "x", "#!./x\n"},

		"a .pth file":                  {"PATH=v/bin " + venv + "src:right", "", site + "/a.pth", "\ufeff# note\r\nimport os\r\n\r\n../../../../src\r\n"},
		"a package before a .pth file": {"PATH=v/bin " + venv + site + ":right src:wrong", "", site + "/a.pth", "ROOT/src"},
		"uv run --with": {"PATH=v/bin " + venv + "project:right", "", site + "/_uv_ephemeral_overlay.pth",
			`import site; site.addsitedir("ROOT/with"); site.addsitedir("ROOT/project")`},
		"a later uv's --with": {"PATH=v/bin " + venv + "projé:right", "", site + "/_uv_ephemeral_overlay.pth",
			`import site; site.addsitedir(__import__("os").fsdecode(b"ROOT/proj\xc3\xa9")); site.addsitedir(x)`},
		"a .pth file that names its own directory": {"PATH=v/bin " + venv, "", site + "/a.pth", "."},
		"another package's editable install": {"PATH=v/bin " + venv + ".:wrong", "", site + "/__editable___torch_geometric_2_finder.py",
			"MAPPING = {'torch_geometric': 'ROOT/src/torch_geometric'}"},
		"an editable install": {"PATH=v/bin " + venv + "src:right", "", site + "/__editable___torch_2_9_0_finder.py",
			"MAPPING: dict[str, str] = {'functorch': 'ROOT/f', 'torch': 'ROOT/src/torch'}"},
	} {
		t.Run(name, func(t *testing.T) {
			root := t.TempDir()
			t.Chdir(root)
			env := map[string]string{"HOME": root}
			for item := range strings.FieldsSeq(c.layout) {
				place(t, root, item, env)
			}
			if c.file != "" {
				write(t, c.file, strings.ReplaceAll(c.text, "ROOT", root))
			}
			version := ""
			if got := finderIn(env).Find(strings.Fields(strings.ReplaceAll(c.command, "ROOT", root))).Torch; got != nil {
				version = got.Version
			}
			if version == "wrong" || (version == "right") != strings.Contains(c.layout, "right") {
				t.Fatalf("got %q", version)
			}
		})
	}
}

func finderIn(env map[string]string) Finder {
	return Finder{OS: runtime.GOOS, LookupEnv: func(name string) (string, bool) {
		value, set := env[name]
		return value, set
	}}
}

func write(t testing.TB, path, text string) {
	t.Helper()
	if err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o755), os.WriteFile(path, []byte(text), 0o755)); err != nil {
		t.Fatal(err)
	}
}

// place makes one item of a layout: VARIABLE=directories, pyvenv.cfg=open, link>target, directory:version, or a program.
func place(t *testing.T, root, item string, env map[string]string) {
	name, value, isSetting := strings.Cut(item, "=")
	link, target, isLink := strings.Cut(item, ">")
	dir, version, isTorch := strings.Cut(item, ":")
	switch {
	case isSetting && name == strings.ToUpper(name):
		env[name] = root + "/" + strings.ReplaceAll(value, ",", ":"+root+"/")
	case isSetting:
		write(t, name, "home = "+root+"/usr/bin\ninclude-system-site-packages = "+value)
	case isLink:
		if err := errors.Join(os.MkdirAll(filepath.Dir(link), 0o755), os.Symlink(target, link)); err != nil {
			t.Fatal(err)
		}
	case isTorch:
		write(t, dir+"/torch/version.py", "__version__ = '"+version+"'")
	default:
		write(t, item, "")
	}
}

func TestAROCmWheelsFilesNameItsTargets(t *testing.T) {
	dir := t.TempDir()
	for _, name := range []string{
		"TensileLibrary_lazy_gfx1030.dat", "Kernels.so-000-gfx90a-xnack-.hsaco", "TensileLibrary_Type_HH_gfx90a.co", "TensileManifest.txt",
	} {
		write(t, dir+"/lib/rocblas/library/"+name, "")
	}
	if got := strings.Join(kernelTargets(dir), " "); got != "gfx1030 gfx90a" {
		t.Errorf("got %q", got)
	}
	write(t, dir+"/lib/rocblas/library/TensileLibrary_lazy_gfx11-generic.dat", "")
	if got := kernelTargets(dir); got != nil {
		t.Errorf("a generic target leaves the list unknown, but got %q", got)
	}
}

func FuzzFiles(f *testing.F) {
	f.Add("__version__ = '2'\ncuda = '12.8'\nimport x\n{'torch': '/a'}")
	f.Add("import site; site.addsitedir(\"/a\")\n../b")
	f.Fuzz(func(t *testing.T, text string) {
		if value := assigned(text, "cuda"); !strings.Contains(text, value) {
			t.Errorf("%q is made up", value)
		}
		for _, dir := range parsePathFile(text, "/site") {
			if !filepath.IsAbs(dir) {
				t.Errorf("%q is relative", dir)
			}
		}
	})
}

// The worst common case: an environment of 500 packages, none of which is a framework. And ten times that.
func BenchmarkFind(b *testing.B) {
	for _, packages := range []int{500, 5000} {
		b.Chdir(b.TempDir())
		write(b, "v/bin/python", "")
		write(b, "v/pyvenv.cfg", "home = /nowhere")
		for i := range packages {
			write(b, fmt.Sprint("v/lib/python3.12/site-packages/package", i), "")
		}
		finder := finderIn(map[string]string{"VIRTUAL_ENV": "v"})
		for _, finder.OnlyTorch = range []bool{true, false} {
			b.Run(fmt.Sprint(packages, "/onlyTorch=", finder.OnlyTorch), func(b *testing.B) {
				for b.Loop() {
					finder.Find(nil)
				}
			})
		}
	}
}
