// Package lines reads text as people save it, and answers it line by line in constant memory.
package lines

import (
	"bufio"
	"errors"
	"io"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

const bufferSize = 64 << 10

// Text decodes r according to its byte order mark, if it has one.
func Text(r io.Reader) io.Reader {
	return transform.NewReader(bufio.NewReaderSize(r, bufferSize), unicode.BOMOverride(transform.Nop))
}

// Each calls do with every line, which ends at LF, CRLF or CR. A line longer
// than limit is handed over at once, cut to one byte more. idle is called
// before each read that could block.
func Each(r io.Reader, limit int, idle func() error, do func(line []byte) error) error {
	r = Text(watched{r, idle})
	buf := make([]byte, limit+bufferSize)
	kept, afterCR, skipping := 0, false, false
	for {
		n, readErr := r.Read(buf[kept:])
		start, end := 0, kept+n
		for i := kept; i < end; i++ {
			c := buf[i]
			if c > '\r' || c != '\n' && c != '\r' {
				continue
			}
			if !skipping && (c != '\n' || !afterCR || i > start) {
				if err := do(buf[start:min(i, start+limit+1)]); err != nil {
					return err
				}
			}
			start, afterCR, skipping = i+1, c == '\r', false
		}
		last := errors.Is(readErr, io.EOF)
		if !skipping && (end-start > limit || last && end > start) {
			if err := do(buf[start:min(end, start+limit+1)]); err != nil {
				return err
			}
			skipping = true
		}
		if kept = 0; !skipping {
			kept = copy(buf, buf[start:end])
		}
		if last {
			return nil
		} else if readErr != nil {
			return readErr
		}
	}
}

type watched struct {
	io.Reader
	idle func() error
}

func (w watched) Read(p []byte) (int, error) {
	if err := w.idle(); err != nil {
		return 0, err
	}
	return w.Reader.Read(p)
}
