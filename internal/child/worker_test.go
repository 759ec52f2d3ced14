package child

import (
	"io"
	"os"
	"strings"
	"testing"
)

// As a worker, this test binary tries to start another, and answers with the outcome.
func TestMain(m *testing.M) {
	if !wasStartedAsWorker() {
		m.Run()
		return
	}
	_, answers, _ := BecomeWorker(os.Args[3])
	outcome := "started"
	if os.Args[2] == "outer" { // so that a failure costs one process, not all
		if _, err := StartWorker("inner", nil); err != nil {
			outcome = err.Error()
		}
	}
	_, _ = io.WriteString(answers, outcome)
}

func TestAWorkerStartsNoWorkers(t *testing.T) {
	worker, err := StartWorker("outer", nil)
	if err != nil {
		t.Fatal(err)
	}
	defer worker.Stop()
	outcome, _ := io.ReadAll(worker.Answers)
	if !strings.Contains(string(outcome), "does not start other workers") {
		t.Errorf("the worker's own attempt gave %q", outcome)
	}
}
