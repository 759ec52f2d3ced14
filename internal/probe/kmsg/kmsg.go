// Package kmsg finds what the kernel log holds against GPUs. It reads the records of /dev/kmsg, as the kernel's
// Documentation/ABI/testing/dev-kmsg describes them, in memory that does not grow with the log.
package kmsg

import (
	"bufio"
	"bytes"
	"errors"
	"io"
	"strconv"
	"strings"

	"devctl/internal/device"
)

// Card is a GPU to look for.
type Card struct {
	Addr   device.PCIAddr
	Vendor device.Vendor
}

// Log is what a log says of some cards.
type Log struct {
	Records int  // of any origin
	Foreign bool // it has lines that are no records
	Wrapped bool // its start has been overwritten

	cards []history
}

// Against returns what stands against the card at an address since its last recovery,
// and why a driver did not start it, which may be the zero event.
func (l *Log) Against(addr device.PCIAddr) (events []device.LogEvent, ofStart device.LogEvent) {
	for _, h := range l.cards {
		if h.Addr == addr {
			for _, e := range h.events {
				events = append(events, e.LogEvent)
			}
			ofStart = h.ofStart
		}
	}
	return events, ofStart
}

// bufferSize holds any record: /dev/kmsg gives one for each read, and refuses a buffer that is too short.
const bufferSize = 16 << 10

// New returns an empty log of some cards.
func New(cards []Card) *Log {
	log := &Log{}
	for _, c := range cards {
		log.cards = append(log.cards, history{Card: c, isRunning: c.Vendor == device.NVIDIA})
	}
	return log
}

// Append adds the records up to the reader's end. With an error, it keeps those that came before.
func (l *Log) Append(r io.Reader) error {
	lines := bufio.NewReaderSize(r, bufferSize)
	for atLineStart := true; ; {
		line, err := lines.ReadSlice('\n')
		if atLineStart {
			l.addLine(line)
		}
		atLineStart = err == nil
		switch {
		case err == nil, errors.Is(err, bufio.ErrBufferFull):
			continue
		case errors.Is(err, io.EOF):
			return nil
		default:
			return err
		}
	}
}

func (l *Log) addLine(line []byte) {
	line = bytes.TrimRight(bytes.TrimPrefix(line, []byte("\ufeff")), " \r\n")
	if len(line) == 0 || line[0] == ' ' { // a record's keys follow it, each after a blank
		return
	}
	r, ok := parseRecord(line)
	if !ok {
		l.Foreign = true
		return
	}
	// Record 0 is the kernel's banner, whose loss hides nothing.
	if l.Records == 0 && r.sequence > 1 {
		l.Wrapped = true
	}
	l.Records++
	if !r.isKernels() {
		return
	}
	if m := interpret(r.text); m.isNews() {
		l.apply(m, r)
	}
}

// record is "priority,sequence,microseconds,flags;text".
type record struct {
	priority, sequence, microseconds uint64
	text                             []byte
}

// isKernels reports whether the facility is 0, which the kernel gives to nothing that a program writes.
func (r record) isKernels() bool { return r.priority < 8 }

func parseRecord(line []byte) (r record, ok bool) {
	header, text, ok := bytes.Cut(line, []byte(";"))
	if !ok {
		return r, false
	}
	var numbers [3]uint64
	for i := range numbers {
		digits, rest, _ := bytes.Cut(header, []byte(","))
		n, err := strconv.ParseUint(string(digits), 10, 64)
		if err != nil {
			return r, false
		}
		numbers[i], header = n, rest
	}
	return record{numbers[0], numbers[1], numbers[2], text}, true
}

// excerpt returns the start of a record's text in printable ASCII. It may hold the name that a process gave itself.
func excerpt(text []byte) string {
	const longest = 160
	printable := strings.Map(func(r rune) rune {
		if r < ' ' || r > '~' {
			return '?'
		}
		return r
	}, strings.ReplaceAll(string(text), `\x0a`, " "))
	if len(printable) > longest {
		return printable[:longest] + "..."
	}
	return printable
}
