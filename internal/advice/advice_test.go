package advice

import "testing"

func TestAProgramIsQuotedForTheSystemsShell(t *testing.T) {
	const path = "C:/Users/Ana O'Neil/python.exe"
	for place, want := range map[Place]string{
		Windows: `& 'C:/Users/Ana O''Neil/python.exe'`,
		Linux:   `'C:/Users/Ana O'\''Neil/python.exe'`,
	} {
		if got := place.Program(path); got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}
