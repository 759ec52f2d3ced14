package render

import (
	"bytes"
	"io"
	"os"

	"devctl/internal/hint"
)

// spoolMemory is how much of a spool stays in memory.
const spoolMemory = 256 << 10

// spool holds text that cannot be written until every host has been seen.
// Past a size it moves to a temporary file, so that memory does not grow with a fleet.
type spool struct {
	recent []byte
	file   *os.File
	err    error
}

// add keeps the first error for reader to return.
func (s *spool) add(text []byte) {
	if s.err != nil {
		return
	}
	s.recent = append(s.recent, text...)
	if len(s.recent) > spoolMemory {
		s.err = s.moveToFile()
	}
}

func (s *spool) moveToFile() (err error) {
	if s.file == nil {
		s.file, err = os.CreateTemp("", "devctl-*.tmp")
		if err != nil {
			return err
		}
		_ = os.Remove(s.file.Name()) // so that a killed run leaves nothing; Windows refuses until it is closed
	}
	_, err = s.file.Write(s.recent)
	s.recent = s.recent[:0]
	return err
}

// reader returns all that was added.
func (s *spool) reader() (io.Reader, error) {
	switch {
	case s.err != nil:
		return nil, cannotSpool(s.err)
	case s.file == nil:
		return bytes.NewReader(s.recent), nil
	}
	_, err := s.file.Seek(0, io.SeekStart)
	return io.MultiReader(s.file, bytes.NewReader(s.recent)), cannotSpool(err)
}

func (s *spool) close() {
	if s.file != nil {
		_ = s.file.Close()
		_ = os.Remove(s.file.Name())
	}
}

func cannotSpool(err error) error {
	if err == nil {
		return nil
	}
	return hint.Errorf("set TMPDIR (on Windows, TMP) to a directory with room for the output, or use -o csv or -o jsonl",
		"cannot keep this much output in a temporary file: %w", err)
}
