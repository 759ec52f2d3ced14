// Command gen writes devctl's man pages into the directory that it is given.
// It is apart from devctl, whose every start the generator's Markdown parser would slow.
package main

import (
	"log"
	"os"

	"github.com/spf13/cobra/doc"

	"devctl/internal/cli"
)

func main() {
	if len(os.Args) != 2 {
		log.Fatal("usage: gen DIR")
	}
	root := cli.Commands()
	root.DisableAutoGenTag = true
	root.InitDefaultCompletionCmd()
	header := &doc.GenManHeader{Section: "1", Source: "devctl", Manual: "devctl manual"}
	if err := doc.GenManTree(root, header, os.Args[1]); err != nil {
		log.Fatal(err)
	}
}
