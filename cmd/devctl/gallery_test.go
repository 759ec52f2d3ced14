//go:build linux

package main

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/txtar"

	"devctl/internal/testbed"
)

// The gallery shows ordinary computers as their owners see them: without privileges, in a terminal of 80 columns.
// Each file has a machine's spec, the driver libraries that it has, and a terminal's transcript.

// computer is one of the gallery's files.
type computer struct {
	spec      string
	libraries []string
}

func readComputer(t *testing.T, file string) (computer, *txtar.Archive) {
	archive, err := txtar.ParseFile(file)
	if err != nil {
		t.Fatal(err)
	}
	spec, libraries := archive.Files[0], archive.Files[1]
	return computer{string(spec.Data), strings.Fields(string(libraries.Data))}, archive
}

// runGallery types each transcript's commands into the shell that start returns, and compares what they print.
func runGallery(t *testing.T, system string, start func(*testing.T, computer) (shell func(command string) *exec.Cmd)) {
	files, _ := filepath.Glob(filepath.Join("testdata", "gallery", system, "*.txtar"))
	if len(files) == 0 {
		t.Fatal("the gallery is empty")
	}
	for _, file := range files {
		t.Run(strings.TrimSuffix(filepath.Base(file), ".txtar"), func(t *testing.T) {
			c, archive := readComputer(t, file)
			shell, transcript := start(t, c), &archive.Files[2]
			run := func(command string) string { return inTerminal(shell(command)) }
			transcript.Data = []byte(replay(string(transcript.Data), run))
			golden(t, file, string(txtar.Format(archive)))
		})
	}
}

// inTerminal returns what a command shows in a terminal of 80 columns, and its exit status unless that is 0.
func inTerminal(cmd *exec.Cmd) string {
	line := "stty cols 80; exec"
	for _, arg := range cmd.Args {
		line += " '" + strings.ReplaceAll(arg, "'", `'\''`) + "'"
	}
	script := exec.Command("script", "--quiet", "--return", "--command", line, os.DevNull)
	script.Dir, script.Env = cmd.Dir, append(cmd.Env, "SHELL=/bin/sh", "NO_COLOR=1", "LC_ALL=C.UTF-8")
	out, _ := script.CombinedOutput()
	shown := strings.ReplaceAll(string(out), "\r", "")
	if status := script.ProcessState.ExitCode(); status != 0 {
		shown += fmt.Sprintf("[exit status %d]\n", status)
	}
	return shown
}

// openDirectory returns a directory in which any user may write.
func openDirectory(t *testing.T) string {
	dir := t.TempDir()
	_ = os.Chmod(filepath.Dir(dir), 0o755)
	_ = os.Chmod(dir, 0o777)
	return dir
}

// install links some of the fake libraries into a directory of their own.
func install(t *testing.T, from string, libraries []string) string {
	dir := openDirectory(t)
	for _, name := range libraries {
		if err := os.Symlink(filepath.Join(from, name), filepath.Join(dir, name)); err != nil {
			t.Fatal(err)
		}
	}
	return dir
}

// startLinux returns the shell of a computer's owner.
func startLinux(t *testing.T, c computer) func(command string) *exec.Cmd {
	fakes := needFakes(t)
	if os.Getuid() != 0 {
		testbed.Lacking(t, "root, to act as an ordinary user")
	}
	root, home, libraries := testbed.Root(t, c.spec), openDirectory(t), install(t, fakes, c.libraries)
	return func(command string) *exec.Cmd {
		cmd := exec.Command(testbed.Repository("scripts/on-machine"), root, "sh", "-c", command)
		cmd.Dir = home
		cmd.Env = []string{
			"PATH=" + bin + ":/usr/bin:/bin", "HOME=" + home, "DEVCTL_LOCK_DIR=" + home + "/locks",
			"LD_LIBRARY_PATH=" + libraries, "OCL_ICD_VENDORS=/nonexistent",
		}
		return cmd
	}
}

func TestLinuxGallery(t *testing.T) { runGallery(t, "linux", startLinux) }

// A block of the manual that starts with "console NAME" shows what the owner of that computer sees.
func TestConsoleBlocksOnTheGallerysComputers(t *testing.T) {
	onComputer := blocks(`console ([\w-]+)`)
	for _, page := range pages() {
		text, _ := os.ReadFile(page)
		golden(t, page, onComputer.ReplaceAllStringFunc(string(text), func(block string) string {
			name := onComputer.FindStringSubmatch(block)[1]
			c, _ := readComputer(t, filepath.Join("testdata", "gallery", "linux", name+".txtar"))
			shell := startLinux(t, c)
			run := func(command string) string { return inTerminal(shell(command)) }
			return "```console " + name + "\n" + replay(block, run) + "```"
		}))
	}
}
