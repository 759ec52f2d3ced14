package cli

// answerCache remembers the answers to a stream's lines, since real streams have the same names again and again.
// When it is full it starts afresh, so it follows a stream whose names change, in bounded memory.
type answerCache struct {
	answers map[string]cachedAnswer
	size    int
}

type cachedAnswer struct {
	record string
	err    error
}

const (
	maxCacheSize = 4 << 20
	// cacheEntrySize is about what an entry takes beside its texts.
	cacheEntrySize = 100
)

// answer appends what compute gives for the line, and calls it only if the line is new.
func (c *answerCache) answer(b []byte, line []byte, compute answerFunc) ([]byte, error) {
	if known, found := c.answers[string(line)]; found {
		return append(b, known.record...), known.err
	}
	input := string(line)
	answered, err := compute(b, input)
	record := string(answered[len(b):])
	if c.answers == nil {
		c.answers = map[string]cachedAnswer{}
	}
	if c.size > maxCacheSize {
		clear(c.answers)
		c.size = 0
	}
	c.answers[input] = cachedAnswer{record, err}
	c.size += len(input) + len(record) + cacheEntrySize
	return answered, err
}
