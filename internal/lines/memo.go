package lines

import "bytes"

// Memo remembers the answers to the first few thousand distinct lines. Real
// streams repeat a handful of names, and a full memo costs only a lookup.
type Memo struct {
	answers map[string]*Answer
	size    int
}

// Answer is a line's output, or why it has none.
type Answer struct {
	Text []byte
	Err  error
}

// Get returns the remembered answer, or nil.
func (m *Memo) Get(line []byte) *Answer { return m.answers[string(line)] }

// Put remembers a copy of the answer, if there is room.
func (m *Memo) Put(line []byte, a Answer) {
	const room, overhead = 1 << 20, 128
	if m.size > room {
		return
	}
	if m.answers == nil {
		m.answers = map[string]*Answer{}
	}
	m.answers[string(line)] = &Answer{bytes.Clone(a.Text), a.Err}
	m.size += len(line) + len(a.Text) + overhead
}
