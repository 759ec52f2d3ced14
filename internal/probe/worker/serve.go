package worker

import (
	"bufio"
	"fmt"
	"io"
	"sync"

	"github.com/go-json-experiment/json"

	"devctl/internal/child"
	"devctl/internal/device"
	"devctl/internal/probe/source"
)

// request is one line to a worker.
type request struct {
	detail device.Detail
	slot   int // of the only device to describe, or everySlot or noSlot
}

const (
	everySlot = -1
	noSlot    = -2
)

// message is one line from a worker: a device, or the probe's end.
// Before it touches its library, a worker acknowledges each request with an empty line.
type message struct {
	Slot   int             `json:"slot,omitzero"`
	Device *source.Reading `json:"device,omitzero"`
	Done   bool            `json:"done,omitzero"`
	End    *device.Probe   `json:"end,omitzero"`
}

// Serve is the worker's side. It answers requests until they end.
func Serve(probe source.Func, lastArgument string) {
	pipe, answers, err := child.BecomeWorker(lastArgument)
	if err != nil {
		return
	}
	requests := make(chan request, 1)
	go func() { // apart from the answering, so that it sees devctl end even while the library hangs
		input := bufio.NewReader(pipe)
		for {
			var r request
			if _, err := fmt.Fscanln(input, &r.detail, &r.slot); err != nil {
				child.EndWorker()
			}
			requests <- r
		}
	}()
	for r := range requests {
		serveOne(probe, r, answers)
	}
}

func serveOne(probe source.Func, r request, answers io.Writer) {
	_, _ = io.WriteString(answers, "\n")
	var writing sync.Mutex
	send := func(m message) {
		line, _ := json.Marshal(m)
		writing.Lock()
		defer writing.Unlock()
		_, _ = answers.Write(append(line, '\n'))
	}
	end := probe(r.detail, func(slot int, d *source.Reading, done bool) bool {
		wanted := r.slot == everySlot || r.slot == slot
		if wanted {
			send(message{Slot: slot, Device: d, Done: done})
		}
		return wanted
	})
	send(message{End: &end})
}
