package cli

import (
	"errors"
	"fmt"

	"devctl/internal/hint"
	"devctl/internal/lines"
	"devctl/internal/notation"
	"devctl/internal/render"
)

// answers gives each name, from the arguments or standard input, one record.
type answers struct {
	nameOptions
	records    render.Records // the first key is the input
	keepBlanks bool           // a blank line gives a blank line

	out      destination
	pending  []byte // answers that are not written yet, since a write for each would take longer than the answer
	failures int
}

// answerFunc appends the encoded answer to one name.
type answerFunc func(b []byte, input string) ([]byte, error)

// maxComplaints keeps a stream of bad names from flooding the terminal.
const maxComplaints = 20

const maxPending = 64 << 10

// write answers every name.
func (a *answers) write(answer answerFunc) error {
	answer = a.orBlankRecord(answer)
	err := a.output.emit(a.src.env.Out, a.format, func(out destination) error {
		a.out, a.records.Output = out, out.Output
		defer a.records.Close()
		if a.fromStdin() {
			return a.answerLines(answer)
		}
		return a.answerArguments(answer)
	})
	if a.failures > maxComplaints {
		a.src.env.say(fmt.Sprintf("and %d more bad names", a.failures-maxComplaints))
	}
	if err == nil && a.failures > 0 {
		return exit(exitNoAnswer)
	}
	return err
}

// orBlankRecord makes answer give a name that fails a record with only the input, which --keep-going writes.
func (a *answers) orBlankRecord(answer answerFunc) answerFunc {
	return func(b []byte, input string) ([]byte, error) {
		answered, err := answer(b, input)
		switch {
		case err == nil:
			return answered, nil
		case a.records.Format == render.Table:
			return append(b, '\n'), err
		}
		return a.records.Append(b, render.Text(input)), err
	}
}

func (a *answers) answerArguments(answer answerFunc) error {
	for _, arg := range a.names {
		record, err := answer(nil, arg)
		if err != nil {
			if err := a.failed(0, err); err != nil {
				return err
			}
		}
		a.records.Put(record)
	}
	return nil
}

func (a *answers) answerLines(answer answerFunc) error {
	answerLine := func(b []byte, line string) ([]byte, error) {
		isBlank := len(line) <= notation.MaxLength && notation.TrimBlanks(line) == ""
		switch {
		case !isBlank:
			return answer(b, line)
		case a.keepBlanks && a.records.ByLine():
			return append(b, '\n'), nil
		}
		return b, nil
	}
	defer a.putPending()
	var cache answerCache
	in := lines.NewScanner(lines.Text(a), notation.MaxLength)
	for number := 1; in.Scan(); number++ {
		answered, err := cache.answer(a.pending, in.Bytes(), answerLine)
		if err != nil {
			record := answered[len(a.pending):]
			if err := a.failed(number, err); err != nil {
				return err
			}
			answered = append(a.pending, record...) // since a complaint has written the earlier answers
		}
		a.pending = answered
		if a.records.Format == render.JSON || len(a.pending) > maxPending { // JSON has commas between its records
			a.putPending()
		}
	}
	return in.Err()
}

// Read reads standard input. Since that may block, it first writes the answers so far.
func (a *answers) Read(p []byte) (int, error) {
	a.putPending()
	if err := a.out.flush(); err != nil {
		return 0, err
	}
	return a.src.env.In.Read(p)
}

func (a *answers) putPending() {
	if len(a.pending) > 0 {
		a.records.Put(a.pending)
		a.pending = a.pending[:0]
	}
}

// failed complains of a bad name, and returns an error if that ends the run. line is 0 for an argument.
func (a *answers) failed(line int, err error) error {
	if a.failures >= maxComplaints {
		a.failures++
		return nil
	}
	if line > 0 {
		err = fmt.Errorf("line %d: %w", line, err)
	}
	if !a.keepGoing || errors.As(err, new(exit)) {
		return err
	}
	a.putPending()
	if err := a.out.flush(); err != nil { // so that the complaint stands after the answers before it
		return err
	}
	a.src.env.complain(err, hint.Steps(err))
	a.failures++
	return nil
}
