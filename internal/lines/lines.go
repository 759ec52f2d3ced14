// Package lines reads text as people save it, line by line and in bounded memory.
package lines

import (
	"bufio"
	"bytes"
	"errors"
	"io"
	"unicode/utf8"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

const bufferSize = 64 << 10

// Text decodes r according to its byte order mark, if it has one. It waits for the first byte.
func Text(r io.Reader) io.Reader {
	in := bufio.NewReaderSize(r, bufferSize)
	// The decoder waits for three bytes, which would hold up a first line such as "0". No mark starts with ASCII.
	first, err := in.Peek(1)
	if err != nil {
		return errorReader{err}
	}
	if first[0] < utf8.RuneSelf {
		return in
	}
	return transform.NewReader(in, unicode.BOMOverride(transform.Nop))
}

// errorReader gives again the error, or the end of input, that Peek has taken.
type errorReader struct{ err error }

func (r errorReader) Read([]byte) (int, error) { return 0, r.err }

// Scanner reads lines that end at LF, CRLF or CR. A line longer than the limit
// is cut to one byte more, and is handed over without waiting for its end.
type Scanner struct {
	in    io.Reader
	limit int
	buf   []byte
	rest  []byte // what is read and not yet scanned, with LF for every line end
	line  []byte
	err   error

	afterCR  bool // the last read ended in a CR, whose LF may follow
	skipping bool // the rest of a long line
}

// NewScanner returns a Scanner of r.
func NewScanner(r io.Reader, limit int) *Scanner {
	return &Scanner{in: r, limit: limit, buf: make([]byte, bufferSize)}
}

// Scan moves to the next line, if there is one.
func (s *Scanner) Scan() bool {
	if end := bytes.IndexByte(s.rest, '\n'); 0 <= end && end <= s.limit { // nearly always
		s.line, s.rest = s.rest[:end], s.rest[end+1:]
		return true
	}
	for s.line = nil; ; s.read() {
		part, rest, ended := bytes.Cut(s.rest, lf)
		s.line, s.rest = append(s.line, part[:min(len(part), s.limit+1-len(s.line))]...), rest
		switch {
		case ended, len(s.line) > s.limit:
			s.skipping = !ended
			return true
		case s.err != nil:
			return len(s.line) > 0 && s.Err() == nil
		}
	}
}

var cr, lf = []byte("\r"), []byte("\n")

func (s *Scanner) read() {
	var n int
	n, s.err = s.in.Read(s.buf)
	text := s.buf[:n]
	if s.afterCR {
		text = bytes.TrimPrefix(text, lf)
	}
	if n > 0 {
		s.afterCR = s.buf[n-1] == '\r'
	}
	if bytes.Contains(text, cr) {
		text = bytes.ReplaceAll(bytes.ReplaceAll(text, []byte("\r\n"), lf), cr, lf)
	}
	if s.skipping {
		_, rest, ended := bytes.Cut(text, lf)
		text, s.skipping = rest, !ended
	}
	s.rest = text
}

// Bytes is the current line without its end. It holds until the next Scan.
func (s *Scanner) Bytes() []byte { return s.line }

// Err is why the reading failed, if it did.
func (s *Scanner) Err() error {
	if errors.Is(s.err, io.EOF) {
		return nil
	}
	return s.err
}
