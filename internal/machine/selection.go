package machine

import (
	"slices"
	"strings"

	"devctl/internal/device"
	"devctl/internal/hint"
)

// Selection says which libraries are asked. The zero value asks those that can change the answer.
type Selection struct {
	all, exactly bool
	runtimes     []device.Runtime
	// need and wake are added to the command's own.
	need device.Need
	wake device.Wake
}

var presets = map[string]Selection{
	"auto":  {},
	"files": {exactly: true},
	"check": {need: device.NeedCheck, wake: device.WakeAll},
	"all":   {all: true, need: device.NeedCheck},
}

// ParseSelection reads auto, files, check, all, or runtimes separated by commas.
func ParseSelection(s string) (Selection, error) {
	clean := strings.ToLower(strings.TrimSpace(s))
	if selection, isPreset := presets[clean]; isPreset {
		return selection, nil
	}
	selection := Selection{exactly: true}
	spellings := strings.NewReplacer("-", "_", "levelzero", "level_zero")
	for name := range strings.SplitSeq(clean, ",") {
		r := device.Runtime(spellings.Replace(strings.TrimSpace(name)))
		if !slices.Contains(device.Runtimes, r) {
			return selection, hint.Errorf("choose "+strings.Join(Selections(), ", ")+"; runtimes can be joined by commas",
				"unknown probe %.40q", r)
		}
		if !slices.Contains(selection.runtimes, r) {
			selection.runtimes = append(selection.runtimes, r)
		}
	}
	return selection, nil
}

// Selections lists the words that ParseSelection takes.
func Selections() []string {
	words := []string{"auto", "files", "check", "all"}
	for _, r := range device.Runtimes {
		words = append(words, string(r))
	}
	return words
}

// AsksLibraries reports whether the user named libraries to ask.
func (s Selection) AsksLibraries() bool { return s.need == device.NeedCheck || len(s.runtimes) > 0 }
