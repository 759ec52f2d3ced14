package notation

import (
	"errors"
	"strings"
)

// Read appends to names the name or the list that is in the input.
func (t *Translator) Read(names []Name, input string, from *Notation) ([]Name, error) {
	texts, _ := t.Split(nil, input, from)
	for _, text := range texts {
		n, err := t.ReadOne(text, from)
		if err != nil {
			return names, BlameList(err, input, from)
		}
		names = append(names, n)
	}
	return names, nil
}

// BlameList returns the error to give for an input, one of whose names has failed with err.
// In cuda:0,1,2 it is the whole that is wrong, not the 1.
func BlameList(err error, input string, from *Notation) error {
	_, isUnreadable := errors.AsType[*ParseError](err)
	_, isNoNumber := errors.AsType[*numberError](err)
	if (isUnreadable || isNoNumber) && strings.Contains(input, ",") && listOfIndexes(Trim(input)) != nil {
		return &ParseError{input, from, noMatch}
	}
	return err
}

// ReadOne is Parse that also takes the names which only the machine gives a meaning: its numbers, and its ids.
func (t *Translator) ReadOne(input string, from *Notation) (Name, error) {
	n, err := Parse(input, from)
	if err == nil || !t.readsMachineNames(from) {
		return n, err
	}
	if number := gpuNumber(Trim(input)); number != nil {
		if n, err = t.readNumber(strings.ToLower(number[1])); err != nil {
			err = &numberError{err}
		}
		return n, err
	}
	if n = t.readID(Trim(input)); n.Known() {
		return n, nil
	}
	return Name{}, err
}

func (t *Translator) readsMachineNames(from *Notation) bool { return from == nil && t.Resolve != Never }

// Split returns the names in a list such as cuda:0,cuda:1, or in a list, tuple or set as Python prints one.
// A later one may still be bad. Any other input is one name, which may hold commas itself.
// The texts are written over room, which may be nil. first is the first name, if it had to be read to tell.
func (t *Translator) Split(room []string, input string, from *Notation) (texts []string, first Name) {
	if texts, first = t.splitList(room[:0], input, from); texts == nil {
		texts = append(room[:0], input)
	}
	return texts, first
}

// splitList returns no texts for an input that is no list.
func (t *Translator) splitList(room []string, input string, from *Notation) (texts []string, first Name) {
	if len(input) > MaxLength || !strings.ContainsAny(input, ",[({") {
		return nil, Name{}
	}
	texts = splitAtCommas(room, input)
	// Only with its notation given can one name have a comma outside brackets, as DLPack's "2, 0" has.
	if mayBeOneName := len(texts) == 1 || from != nil; mayBeOneName {
		if whole, bad := parse(input, from); bad == "" {
			return nil, whole
		}
	}
	first, bad := parse(texts[0], from)
	if bad != "" && t.readsMachineNames(from) && gpuNumber(texts[0]) != nil {
		return texts, Name{}
	}
	if len(texts) == 1 { // so any quotes or brackets are around the whole; numbers in them are rather a broken pair
		texts = splitAtCommas(room, withoutBrackets(Trim(input)))
		first, bad = parse(texts[0], from)
	}
	isBrokenPair := bad == "" && first.Notation == DLPack && first.Index == NoIndex && len(texts) > 1 // as in (2, 01)
	if bad != "" || isBrokenPair {
		return nil, Name{}
	}
	return texts, first
}

func withoutBrackets(s string) string {
	if inner := within(s, "(", ")"); inner != s {
		return strings.TrimSuffix(inner, ",") // which a tuple of one has
	}
	return within(within(s, "{", "}"), "[", "]")
}

// splitAtCommas appends the parts of s. It skips the commas inside brackets and quotes.
func splitAtCommas(parts []string, s string) []string {
	depth, start := 0, 0
	var quote byte
	for i := range len(s) {
		switch c := s[i]; {
		case c == quote:
			quote = 0
		case quote != 0:
			continue
		case c == '"', c == '\'':
			quote = c
		case c == '(', c == '[', c == '{':
			depth++
		case c == ')', c == ']', c == '}':
			depth--
		case c == ',' && depth == 0:
			parts = append(parts, TrimBlanks(s[start:i]))
			start = i + 1
		}
	}
	return append(parts, TrimBlanks(s[start:]))
}
