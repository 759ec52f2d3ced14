//go:build unix

package main

import (
	"fmt"
	"html"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"devctl/internal/cli"
	"devctl/internal/testbed"
)

// pages lists the files of the manual.
func pages() (files []string) {
	for _, pattern := range []string{"README.md", "CHANGELOG.md", "examples/*.md", "docs/*.md", "docs/*/*.md"} {
		found, _ := filepath.Glob(testbed.Repository(pattern))
		files = append(files, found...)
	}
	return files
}

func blocks(language string) *regexp.Regexp {
	return regexp.MustCompile("(?s)```" + language + "\n(.*?)```")
}

func golden(t *testing.T, path, want string) {
	t.Helper()
	if os.Getenv("UPDATE_SCRIPTS") != "" {
		_ = os.WriteFile(path, []byte(want), 0o644)
	}
	if got, _ := os.ReadFile(path); string(got) != want {
		t.Errorf("%s is out of date; UPDATE_SCRIPTS=1 rewrites it", filepath.Base(path))
	}
}

// replay returns a transcript with each of its commands followed by what run gives for it.
func replay(transcript string, run func(command string) (output string)) string {
	var fresh strings.Builder
	for line := range strings.Lines(transcript) {
		if command, isCommand := strings.CutPrefix(line, "$ "); isCommand {
			fresh.WriteString(line + run(strings.TrimSpace(command)))
		}
	}
	return fresh.String()
}

// These blocks need no particular machine. Those that name one are tested with the gallery.
func TestConsoleBlocksShowRealOutput(t *testing.T) {
	run := func(command string) string {
		cmd := exec.Command("sh", "-c", command)
		cmd.Dir, cmd.Env = testbed.Repository("."), append(os.Environ(), "PATH="+bin+":"+os.Getenv("PATH"))
		out, _ := cmd.CombinedOutput()
		return string(out)
	}
	for _, page := range pages() {
		t.Run(filepath.Base(page), func(t *testing.T) {
			text, _ := os.ReadFile(page)
			if _, err := exec.LookPath("jq"); err != nil && strings.Contains(string(text), "$ jq ") {
				testbed.Lacking(t, "jq")
			}
			golden(t, page, blocks("console").ReplaceAllStringFunc(string(text), func(block string) string {
				return "```console\n" + replay(block, run) + "```"
			}))
		})
	}
}

func TestLinksLeadToPagesAndHeadings(t *testing.T) {
	link, notInAnchors := regexp.MustCompile(`\]\(([^):#]*)(?:#([^)]+))?\)`), regexp.MustCompile(`[^\w\n #-]`)
	for _, page := range pages() {
		text, _ := os.ReadFile(page)
		for _, m := range link.FindAllStringSubmatch(string(text), -1) {
			target, anchor := page, m[2]
			if m[1] != "" {
				target = filepath.Join(filepath.Dir(page), m[1])
			}
			content, err := os.ReadFile(target)
			slugs := strings.ReplaceAll(notInAnchors.ReplaceAllString(strings.ToLower(string(content)), ""), " ", "-")
			if err != nil || anchor != "" && !strings.Contains(slugs, "#-"+anchor+"\n") {
				t.Errorf("%s has a dead link: %s", page, m[0])
			}
		}
	}
}

// examplesInHelp returns the examples of devctl and of each of its commands.
func examplesInHelp(t *testing.T) (examples string) {
	commands := []string{""}
	for line := range strings.Lines(helpSection(t, "", "Available Commands:")) {
		commands = append(commands, strings.Fields(line)[0])
	}
	for _, command := range commands {
		examples += helpSection(t, command, "Examples:")
	}
	if !strings.Contains(examples, "devctl topo -o json") {
		t.Fatalf("the help has lost its examples:\n%s", examples)
	}
	return examples
}

// helpSection returns the lines under a heading of a command's help.
func helpSection(t *testing.T, command, heading string) string {
	help, err := exec.Command(program, strings.Fields(command+" --help")...).Output()
	if err != nil {
		t.Fatal(err)
	}
	_, rest, found := strings.Cut(string(help), "\n"+heading+"\n")
	if !found {
		return ""
	}
	section, _, _ := strings.Cut(rest, "\n\n")
	return section + "\n"
}

// The sh blocks and the examples in --help must succeed on eight H100s.
func TestExamplesRun(t *testing.T) {
	libraries, work := needFakes(t), t.TempDir()
	root := testbed.Root(t, "h100 copies=8", "host vulkan=0:nvidia,1:nvidia")
	const job = "#!/bin/sh\n[ \"$DEVCTL_DEVICE\" ]"
	const lastArgument = "#!/bin/sh\nshift $(($# - 1)); eval \"$1\""
	const eightHosts = "#!/bin/sh\nshift 2; for i in 1 2 3 4 5 6 7 8; do \"$@\" | sed \"s/^/gpu$i: /\"; done"
	for name, text := range map[string]string{
		"python": job, "torchrun": job, "jupyter": job, "parallel": job, "tmux": lastArgument,
		"clush": eightHosts, "names.txt": "cuda:1\n",
	} {
		_ = os.WriteFile(filepath.Join(work, name), []byte(text), 0o755)
	}
	examples := examplesInHelp(t)
	for _, page := range pages() {
		text, _ := os.ReadFile(page)
		for _, block := range blocks("sh").FindAllStringSubmatch(string(text), -1) {
			examples += block[1]
		}
	}
	for line := range strings.Lines(examples) {
		cmd := exec.Command(testbed.Repository("scripts/on-machine"), root, "sh", "-c", line)
		cmd.Dir = work
		cmd.Env = []string{"PATH=" + bin + ":" + work + ":" + os.Getenv("PATH"), "LD_LIBRARY_PATH=" + libraries, "OCL_ICD_VENDORS=/nonexistent", "DEVCTL_LOCK_DIR=locks", "DEVICE=cuda:0"}
		if out, err := cmd.CombinedOutput(); err != nil {
			t.Errorf("%s%v: %s", line, err, out)
		}
	}
}

// The README's picture is the real table, with its colours.
func TestPicture(t *testing.T) {
	const columns, cell, leading = 132, 8.4, 20
	var screen strings.Builder
	screen.WriteString("$ devctl\n")
	status := cli.Run(cli.Env{
		Args:      []string{"--inventory", testbed.Repository("examples/lab.json")},
		LookupEnv: os.LookupEnv,
		Out:       cli.Stream{Writer: &screen, IsTerminal: true, Width: columns, Color: true},
		Err:       cli.Stream{Writer: &screen},
	})
	if status != 0 {
		t.Fatal(screen.String())
	}
	styles := strings.NewReplacer("\x1b[0m", "</tspan>", "\x1b[1m", `<tspan font-weight="bold">`, "\x1b[2m", `<tspan fill="#8b949e">`,
		"\x1b[33m", `<tspan fill="#e3b341">`, "\x1b[32m", `<tspan fill="#56d364">`, "\x1b[1;31m", `<tspan fill="#ff7b72" font-weight="bold">`)
	lines := strings.Split(strings.TrimSpace(screen.String()), "\n")
	svg := fmt.Sprintf(`<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 %.0f %d" font-family="Menlo,Consolas,DejaVu Sans Mono,monospace" font-size="14" fill="#e6edf3">`+
		"\n"+`<rect width="100%%" height="100%%" rx="8" fill="#0d1117"/>`+"\n", columns*cell+40, len(lines)*leading+28)
	for i, line := range lines {
		svg += fmt.Sprintf(`<text x="16" y="%d" xml:space="preserve">%s</text>`+"\n", 28+i*leading, styles.Replace(html.EscapeString(line)))
	}
	if strings.Contains(svg, "\x1b") {
		t.Fatal("the table has a style that the picture lacks")
	}
	golden(t, testbed.Repository("docs/list.svg"), svg+"</svg>\n")
}
