package procs

import (
	"encoding/binary"
	"path"
	"slices"
	"strings"
)

// program names a process, from the kernel's name for it and its command line.
func program(comm string, args []string) (command, script string) {
	const longestComm = 15
	comm, _, _ = strings.Cut(comm, " -")    // a program may have written its arguments there,
	word, _, _ := strings.Cut(args[0], " ") // or made one string of its command line
	// whole reports whether comm is this name, which the kernel may have cut short.
	whole := func(name string) bool { return comm == name[:min(len(name), longestComm)] }

	started, script := path.Base(word), Script(args)
	switch {
	case script != "" && whole(script): // it was run through its #!
		return script, ""
	case script != "": // torch renames its process to pt_main_thread
		return path.Base(args[0]), script
	case word != "" && (comm == "" || whole(started)):
		return started, ""
	}
	return comm, ""
}

// Script returns the base name of the script that a command line gives to an interpreter, or Python's module.
// It returns "" where an argument could be anything else, since that may be a secret.
func Script(args []string) string {
	name := ""
	switch interpreter := strings.TrimRight(baseName(args[0]), "0123456789.t"); {
	case len(args) == 1:
	case interpreter == "python":
		name = pythonScript(args[1:])
	case slices.Contains([]string{"sh", "bash", "node", "julia", "ruby", "perl"}, interpreter):
		name = args[1]
	}
	if name == "" || name[0] == '-' {
		return ""
	}
	return fileName(name)
}

// fileName is the last part of a path of any system.
func fileName(file string) string { return path.Base(strings.ReplaceAll(file, `\`, "/")) }

// baseName is the same for a program on every system: python for C:\Python\python.exe and for a Mac's Python.
func baseName(program string) string {
	return strings.TrimSuffix(strings.ToLower(fileName(program)), ".exe")
}

// macProgram reads kern.procargs2: the number of arguments, the program's path, padding, the arguments, and then the
// environment. See getproclline in Apple's ps.
func macProgram(raw []byte) (command, script string) {
	const countSize = 4
	if len(raw) < countSize {
		return "", ""
	}
	program, rest, _ := strings.Cut(string(raw[countSize:]), "\x00")
	args := strings.Split(strings.TrimLeft(rest, "\x00"), "\x00")
	count := min(uint32(len(args)), binary.LittleEndian.Uint32(raw))
	if program == "" || count == 0 {
		return "", ""
	}
	return path.Base(program), Script(args[:count])
}

// pythonScript passes over Python's own options, which may be joined, as in -um.
func pythonScript(args []string) string {
	const switches = "bBdEiIOPqRsStuvx"
	for len(args) > 0 {
		letters, isOption := strings.CutPrefix(args[0], "-")
		if !isOption || letters == "" {
			return args[0]
		}
		args = args[1:]
		letters = strings.TrimLeft(letters, switches)
		if letters == "" {
			continue
		}
		option, value := letters[0], letters[1:]
		if value == "" && len(args) > 0 {
			value, args = args[0], args[1:]
		}
		switch {
		case option == 'm', letters == "-":
			return value
		case option != 'W' && option != 'X':
			return ""
		}
	}
	return ""
}
