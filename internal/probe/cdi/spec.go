// Package cdi reads the spec files of the Container Device Interface, and says which device each of their names opens.
package cdi

import (
	"cmp"
	"errors"
	"io/fs"
	"os"
	"path"
	"slices"

	"gopkg.in/yaml.v3"
)

// directories hold the specs. A name in a later one replaces that in an earlier.
var directories = []string{"etc/cdi", "run/cdi", "var/run/cdi"}

const (
	maxFileSize  = 1 << 20 // several times the spec of eight GPUs with seven slices each
	maxTotalSize = 8 << 20
)

// spec is what matters here of one file. YAML's reader takes JSON too, as the container runtimes' own does.
type spec struct {
	Kind    string
	Devices []struct {
		Name  string
		Edits struct {
			Nodes []struct {
				Path     string
				HostPath string `yaml:"hostPath"`
			} `yaml:"deviceNodes"`
		} `yaml:"containerEdits"`
	}
}

// Specs is what all the spec files say.
type Specs struct {
	kinds      map[string]bool
	nodes      map[string][]string // the host's device nodes behind each name, sorted
	unreadable bool                // some file could not be read
	bytesRead  int64
}

// Read reads the specs of a root, which is "" for this machine.
func Read(root string) *Specs {
	if root == "" {
		return readAll(os.DirFS("/"))
	}
	// A link in another machine's root must not lead to this machine's specs.
	confined, err := os.OpenRoot(root)
	if err != nil {
		return &Specs{unreadable: true}
	}
	defer func() { _ = confined.Close() }()
	return readAll(confined.FS())
}

func readAll(root fs.FS) *Specs {
	r := &Specs{kinds: map[string]bool{}, nodes: map[string][]string{}}
	for _, directory := range directories {
		if _, err := fs.ReadLink(root, path.Dir(directory)); err == nil && directory == "var/run/cdi" {
			continue // var/run is nearly always a link to run
		}
		entries, err := fs.ReadDir(root, directory)
		if errors.Is(err, fs.ErrPermission) {
			r.unreadable = true
		}
		inDirectory := map[string]bool{}
		for _, entry := range entries {
			if ending := path.Ext(entry.Name()); ending == ".json" || ending == ".yaml" {
				r.add(r.readSpec(root, path.Join(directory, entry.Name())), inDirectory)
			}
		}
	}
	return r
}

// readSpec returns an empty spec for a file that cannot be read.
func (r *Specs) readSpec(root fs.FS, file string) (s spec) {
	info, err := fs.Stat(root, file)
	if err != nil || !info.Mode().IsRegular() || info.Size() > min(maxFileSize, maxTotalSize-r.bytesRead) {
		r.unreadable = true
		return spec{}
	}
	r.bytesRead += info.Size()
	text, err := fs.ReadFile(root, file)
	if err != nil || yaml.Unmarshal(text, &s) != nil {
		r.unreadable = true
		return spec{}
	}
	return s
}

// add enters a spec's names. One that a directory defines twice opens nothing, since runtimes refuse it.
func (r *Specs) add(s spec, inDirectory map[string]bool) {
	r.kinds[s.Kind] = true
	for _, d := range s.Devices {
		name := s.Kind + "=" + d.Name
		if inDirectory[name] {
			delete(r.nodes, name)
			continue
		}
		inDirectory[name] = true
		var nodes []string
		for _, node := range d.Edits.Nodes {
			nodes = append(nodes, cmp.Or(node.HostPath, node.Path))
		}
		slices.Sort(nodes)
		r.nodes[name] = slices.Compact(nodes)
	}
}
