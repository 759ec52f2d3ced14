package cli

import (
	"bufio"
	"io"
	"os"
	"path/filepath"
	"regexp"
	"runtime/debug"
	"strconv"
	"strings"
	"testing"
	"time"
	"unicode/utf8"

	"devctl/internal/notation"
	"devctl/internal/probe"
	"devctl/internal/testbed"
)

// On a Mac or Windows, any probe of the machine starts a worker, which is this test binary.
func TestMain(m *testing.M) {
	if !probe.Serve(os.Args[1:]) {
		m.Run()
	}
}

// workstation has three NVIDIA cards, which own cuda:N, and an integrated Radeon.
var workstation = testbed.Repository("examples/workstation.json")

type result struct {
	stdout, stderr string
	status         int
}

func envFor(stdin string, args ...string) Env {
	return Env{
		Args:      args,
		Variables: func() []string { return nil },
		LookupEnv: func(string) (string, bool) { return "", false },
		In:        strings.NewReader(stdin),
		Out:       Stream{Writer: io.Discard},
		Err:       Stream{Writer: io.Discard},
	}
}

// run runs a command line in this process. In it, WS stands for the workstation's inventory.
func run(stdin, line string, more ...string) result {
	args := strings.Fields(line)
	for i, arg := range args {
		if arg == "WS" {
			args[i] = "--inventory=" + workstation
		}
	}
	var stdout, stderr strings.Builder
	env := envFor(stdin, append(args, more...)...)
	env.Out.Writer, env.Err.Writer = &stdout, &stderr
	status := Run(env)
	return result{stdout.String(), stderr.String(), status}
}

type commandCase struct {
	line, stdin    string
	status         int
	stdout, stderr string // a part of each
}

func runCases(t *testing.T, cases []commandCase) {
	t.Helper()
	for _, c := range cases {
		got := run(c.stdin, c.line)
		if got.status != c.status || !strings.Contains(got.stdout, c.stdout) || !strings.Contains(got.stderr, c.stderr) {
			t.Errorf("devctl %s\ngot  %+v\nwant %+v", c.line, got, result{c.stdout, c.stderr, c.status})
		}
	}
}

func TestEachCommandAnswers(t *testing.T) {
	runCases(t, []commandCase{
		{line: "WS --fields name,torch -o csv", stdout: "GeForce RTX 4090,cuda:0\n"},
		{line: "list WS nvml:1", stdout: "NVIDIA GeForce RTX 4090\n"},
		{line: "parse -o csv", stdin: "Cuda(1)\n", stdout: "Cuda(1),torch,cuda,1,cuda:1,2\n"},
		{line: "convert WS --to torch nvml:0", stdout: "cuda:1\n"},
		{line: "best WS --for torch", stdout: "cuda:0\n"},
		{line: "best WS --min-free 1TiB --env --shell sh", status: 1, stdout: "false\n"},
		{line: "check WS --expect 8", status: 2, stdout: "error: "},
		{line: "check --bogus", status: 3, stderr: "devctl check --help"},
		{line: "lsit", status: 2, stderr: `did you mean "list"`},
	})
}

func TestTheTerminalArrivesAsValues(t *testing.T) {
	var screen strings.Builder
	env := envFor("", "--inventory", workstation)
	env.Out = Stream{Writer: &screen, IsTerminal: true, Width: 60, Color: true}
	if Run(env) != 0 || !strings.Contains(screen.String(), "\x1b[1;31munusable") || strings.Contains(screen.String(), "PCI") {
		t.Errorf("want colour, and no room for addresses:\n%s", &screen)
	}
}

func TestKeepGoingGivesEveryBadNameARecord(t *testing.T) {
	const names = "cpu\nbad\ncpu\n"
	runCases(t, []commandCase{
		{line: "convert -k --to dlpack", stdin: names, status: 1, stdout: "1:0\n\n1:0\n"},
		{line: "convert -k --to dlpack -o csv", stdin: names, status: 1, stdout: "\nbad,,,\n"},
		{line: "convert -k --to dlpack -o csv bad cpu", status: 1, stdout: "\nbad,,,\n"},
		{line: "convert -k --to dlpack -o yaml", stdin: names, status: 1, stdout: "\"bad\"\n  from: null\n"},
		{line: "convert -k --to dlpack -o json", stdin: names, status: 1, stdout: `{"input":"bad","from":null,`},
		{
			line: "convert -k --to dlpack -o jsonl", stdin: names, status: 1,
			stdout: "}\n" + `{"input":"bad","from":null,"to":null,"output":null}` + "\n{",
		},
		{line: "convert WS -k -o jsonl", stdin: names, status: 1, stdout: `{"input":"bad","torch":null,`},
		{line: "parse -k -o jsonl", stdin: names, status: 1, stdout: `{"input":"bad","notation":null,`},
		{line: "parse -k -o csv", stdin: "=bad\n", status: 1, stdout: "\n'=bad,,,,,\n"},
	})
}

func TestAProgramWithoutDashesIsExplained(t *testing.T) {
	for _, line := range []string{"python3 -c 1", "python3 -h", "-n 2 python3 -o x", "python3 -- x", "python3 --version"} {
		runCases(t, []commandCase{{line: "best " + line, status: 2, stderr: `"python3": put -- before`}})
	}
}

// A hint names only options that the command has, except within a whole command line in quotes.
func TestHintsCanBeFollowed(t *testing.T) {
	quotedCommand, option := regexp.MustCompile(`"devctl [^"]*"`), regexp.MustCompile(`--[a-z-]+`)
	names := []string{"0", "2,1", "gpu:0", "cdua:0", "cuda:9", "amd", "3:0", "10:0", "vulkan:9", "opencl:0", "nvml:7"}
	for _, line := range []string{"list", "ps", "parse", "parse --strict", "parse --resolve", "convert --to torch"} {
		help := run("", line+" --help").stdout
		for _, name := range names {
			_, hint, _ := strings.Cut(run("", line+" WS", name).stderr, "hint: ")
			for _, flag := range option.FindAllString(quotedCommand.ReplaceAllString(hint, ""), -1) {
				refused := flag == "--from" && line == "parse --strict"
				if refused || !strings.Contains(help, flag) {
					t.Errorf("devctl %s %s: %s", line, name, hint)
				}
			}
		}
	}
	runCases(t, []commandCase{{line: "list WS 0", status: 1, stderr: "hint: write the whole name"}})
	runCases(t, []commandCase{
		{line: "list -w 2", status: 2, stderr: "--watch=2s"},
		{line: "list WS nvidia", status: 1, stderr: `"devctl list --vendor nvidia"`},
		{line: "list WS ROCm7", status: 1, stderr: `"devctl list --fields name,ggml"`},
		{line: "parse --from torch 1,0", status: 1, stderr: "as in cuda:1"},
	})
}

func TestAFilterChangesNoNameAndNoOwner(t *testing.T) {
	const columns = " --fields id,torch,dlpack,wgpu,uuid --no-header"
	whole := strings.Join(strings.Fields(run("", "list WS"+columns).stdout), " ")
	for _, filter := range []string{"--kind integrated", "--kind discrete", "--vendor nvidia", "10:0", "cuda:1", "cpu"} {
		listings := []result{run("", "list WS "+filter+columns)}
		for _, format := range []string{"json", "jsonl", "yaml"} {
			listings = append(listings, run(run("", "list WS -o "+format+" "+filter).stdout, "list --inventory -"+columns))
		}
		for _, listing := range listings {
			if listing.stdout == "" {
				t.Errorf("%s: %+v", filter, listing)
			}
			for row := range strings.Lines(listing.stdout) {
				if !strings.Contains(whole, strings.Join(strings.Fields(row), " ")) {
					t.Errorf("%s gives a row that the whole table lacks: %s", filter, row)
				}
			}
		}
	}
	radeon := run("", "list WS --vendor amd -o json").stdout
	runCases(t, []commandCase{
		{line: "list WS --kind integrated", stdout: "* in a ROCm build of torch"},
		{line: "list WS --vendor amd --fields torch,vendor", stdout: "cuda:0  AMD"},
		{line: "list --inventory - cuda:0", stdin: radeon, status: 1, stderr: "--vendor amd"},
		{line: "convert --inventory - --to torch 10:0", stdin: radeon, status: 1, stderr: "--vendor amd"},
		{line: "convert --inventory - --to torch --vendor amd 10:0", stdin: radeon, stdout: "cuda:0"},
	})
}

const otherHost = `{"schema":1,"host":"other","os":"linux","probes":[],"findings":[],
"devices":[{"id":"cpu","name":"CPU","kind":"cpu","state":"ready"}]}`

func TestRepeatedOptionsLoseNothing(t *testing.T) {
	runCases(t, []commandCase{
		{line: "list WS --inventory - --fields host,id -o csv", stdin: otherHost, stdout: ",cpu\nother,cpu\n"},
		{line: "check --inventory - WS", stdin: otherHost, status: 1, stdout: " 2 hosts"},
		{line: "check WS --inventory missing", status: 3, stderr: `"missing"`},
		{line: "list WS --inventory - cpu", stdin: otherHost, status: 2, stderr: "needs one machine"},
		{line: "best WS --inventory -", stdin: otherHost, status: 2, stderr: "needs one machine"},
		{line: "convert WS --inventory - cpu", stdin: otherHost, status: 2, stderr: "needs one machine"},
		{line: "best WS WS --for torch --for torch", stdout: "cuda:0\n"},
		{line: "list WS --fields id --fields torch,id -o csv", stdout: "id,torch\n"},
		{line: "list WS -o json -o csv", stdout: "host,id,"},
		{line: "list --vendor amd --vendor nvidia", status: 2, stderr: "give this option once"},
		{line: "list --root a --root b", status: 2, stderr: "give this option once"},
		{line: "list --probe nvml --probe vulkan", status: 2, stderr: "give this option once"},
		{line: "convert --to wgpu --to torch cpu", status: 2, stderr: "give this option once"},
	})
}

func TestOutKeepsTheOldFileIfALaterHostFails(t *testing.T) {
	dir := t.TempDir()
	file := filepath.Join(dir, "hosts.jsonl")
	if err := os.WriteFile(file, []byte("old"), 0o644); err != nil {
		t.Fatal(err)
	}
	manyHosts := strings.Repeat(otherHost+"\n", 1000) // more than a buffer holds
	for _, c := range []struct{ line, want string }{
		{"list --inventory - --inventory missing -o jsonl --out", "old"},
		{"list --inventory - -o jsonl --out", `{"schema"`},
	} {
		run(manyHosts, c.line, file)
		content, _ := os.ReadFile(file)
		files, _ := os.ReadDir(dir)
		if !strings.HasPrefix(string(content), c.want) || len(files) != 1 {
			t.Errorf("%s: %.20q, beside %v", c.line, content, files)
		}
	}
}

func TestAStreamKeepsLearningItsNamesInBoundedMemory(t *testing.T) {
	computed := 0
	compute := func(b []byte, input string) ([]byte, error) {
		computed++
		return append(b, input...), nil
	}
	var cache answerCache
	const different = 200_000
	for i := range different {
		_, _ = cache.answer(nil, []byte(strconv.Itoa(i)), compute)
	}
	for range 1000 {
		if got, _ := cache.answer([]byte("x"), []byte("cuda:0"), compute); string(got) != "xcuda:0" {
			t.Fatalf("got %q", got)
		}
	}
	if computed != different+1 || len(cache.answers) > maxCacheSize/cacheEntrySize {
		t.Errorf("%d answers were computed, and %d are kept", computed, len(cache.answers))
	}
}

func TestAShortFirstLineIsAnsweredAtOnce(t *testing.T) {
	names, typed := io.Pipe()
	answers, written := io.Pipe()
	env := envFor("", "convert", "--inventory", testbed.Repository("examples/wrong-torch.json"), "--to", "torch")
	env.In, env.Out.Writer = names, written
	go Run(env)
	// If the answer waits for more input, this ends the wait.
	timeout := time.AfterFunc(10*time.Second, func() { _ = written.Close() })
	defer timeout.Stop()
	_, _ = io.WriteString(typed, "0\n")
	if got, _ := bufio.NewReader(answers).ReadString('\n'); got != "cuda:0\n" {
		t.Errorf("got %q", got)
	}
	_ = typed.Close()
}

func TestABuildFromACloneIsKnownByItsCommit(t *testing.T) {
	info := &debug.BuildInfo{Settings: []debug.BuildSetting{
		{Key: "vcs.revision", Value: "0123456789abcdef"}, {Key: "vcs.time", Value: "2026-12-30T10:00:00Z"},
	}}
	if got := versionOfBuild(info); got != "0123456 (2026-12-30)" {
		t.Errorf("got %q", got)
	}
	info.Settings = append(info.Settings, debug.BuildSetting{Key: "vcs.modified", Value: "true"})
	if got := versionOfBuild(info); got != "0123456 (2026-12-30, modified)" {
		t.Errorf("got %q", got)
	}
}

func TestHelpListsEveryNotationWithANameThatItReads(t *testing.T) {
	help := run("", "convert", "--help").stdout
	for _, n := range notation.All {
		if !strings.Contains(help, "\n  "+n.Name+" ") || n.About == "" {
			t.Errorf("the help does not explain %s", n.Name)
		}
		if _, err := notation.Parse(n.Example, n); err != nil {
			t.Errorf("the example of %s: %v", n.Name, err)
		}
	}
}

func TestHelpFitsEightyColumns(t *testing.T) {
	for _, command := range Commands().Commands() {
		for line := range strings.Lines(run("", command.Name(), "--help").stdout) {
			if utf8.RuneCountInString(strings.TrimRight(line, "\n")) > 80 {
				t.Errorf("%s: %s", command.Name(), line)
			}
		}
	}
}
