package render

import (
	"fmt"
	"strings"
	"testing"

	"devctl/internal/device"
	"devctl/internal/fleet"
)

func TestThirtyDifferentFaultsFitOneScreenAndAreEachToldOnce(t *testing.T) {
	survey := fleet.NewSurvey(fleet.Policy{})
	for i, code := range device.Codes[:30] {
		survey.Add(&device.Inventory{
			Host:      fmt.Sprint("gpu", i),
			Findings:  []device.Finding{{Code: code, Severity: device.Error, Text: "it failed", Fix: "fix " + string(code)}},
			Unchecked: []device.Unchecked{{What: "its health", Why: "it failed", Failed: true}},
		})
	}
	var report strings.Builder
	_ = Output{Writer: &report, Format: Table, Width: 120}.Check(survey.Report())
	got := report.String()
	if strings.Count(got, "it failed") != 30 || strings.Count(got, "\n") > 40 || !strings.Contains(got, "-o csv") {
		t.Errorf("got\n%s", got)
	}
}
