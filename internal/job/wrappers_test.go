package job

import (
	"strings"
	"testing"
)

func TestOnlyCommandsThatLoseTheGPUAreRefused(t *testing.T) {
	for line, isRefused := range map[string]bool{
		"python sudo":                      false,
		"sh -c tmux":                       false,
		"/usr/bin/tmux new":                true,
		"env A=1 -u B tmux":                true,
		"env -u tmux python":               false,
		"env -iu A python":                 true,
		"env - python":                     true,
		"env python -i":                    false,
		"sudo python -E":                   true,
		"sudo -u E python":                 true,
		"sudo -Eu ana python":              false,
		"sudo --preserve-env=A python":     false,
		"sudo -E docker run image":         true,
		"screen python":                    false,
		"screen -S dm python":              false,
		"screen -d -m python":              true,
		"screen -dmS name python":          true,
		"docker ps":                        false,
		"podman container run image":       true,
		"docker -H run ps":                 false,
		"docker run -e DEVCTL_DEVICE x":    false,
		"docker run -eHIP_VISIBLE_DEVICES": false,
	} {
		if err := CheckCommand(strings.Fields(line)); (err != nil) != isRefused {
			t.Errorf("%s: got %v", line, err)
		}
	}
}
