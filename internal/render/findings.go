package render

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"devctl/internal/device"
	"devctl/internal/fleet"
)

const decimalDigits = "0123456789"

// Findings writes those of one host, each with its fix.
func (o Output) Findings(findings []device.Finding) { o.findings(findings, false) }

// findings writes each finding once for all the devices and hosts that share it.
func (o Output) findings(findings []device.Finding, manyHosts bool) {
	fleet.SortFindings(findings, manyHosts)
	p := o.painter()
	folded := fold(findings, manyHosts)
	const mostWithFixes = 15 // so that a morning's report of a fleet fits one screen
	omitsFixes := manyHosts && len(folded) > mostWithFixes
	for i, like := range folded {
		f := like[0]
		lead := device.Printable(device.Brief(string(f.Severity), 12)) + ": "
		o.paragraph(p, cell{lead, severityTone(f.Severity)}, like.message(manyHosts)+" ["+string(f.Code)+"]")
		sharesNextFix := manyHosts && i+1 < len(folded) && folded[i+1][0].Fix == f.Fix
		if f.Fix != "" && !sharesNextFix && !omitsFixes {
			o.fix(p, f.Fix)
		}
	}
	if omitsFixes {
		o.fix(p, `to see each fix, add -o csv, or run "devctl check" on that host`)
	}
}

func (o Output) fix(p painter, text string) { o.advice(p, "  fix: ", text) }

// Hint writes what to try after an error.
func (o Output) Hint(text string) { o.advice(nil, "hint: ", text) }

// Message writes a text after a lead, wrapped between words.
func (o Output) Message(lead, text string) { o.paragraph(nil, cell{text: lead}, text) }

// advice does not break the command that follows its last colon, since the first part would run when pasted.
func (o Output) advice(p painter, lead, text string) {
	colon := strings.LastIndex(text, ": ")
	if fits := o.Width <= 0 || width(lead+text) <= o.Width; fits || colon < 0 {
		o.paragraph(p, cell{lead, faint}, text)
		return
	}
	o.paragraph(p, cell{lead, faint}, text[:colon+1])
	o.print(strings.Repeat(" ", len(lead)), device.Printable(text[colon+2:]), "\n")
}

// likeFindings is findings that tell of one sort of fault.
type likeFindings []device.Finding

// fold joins the findings that differ only in where they are. In a fleet their
// evidence may differ too, except where the figures are the point, as in an outlier or an expectation.
func fold(findings []device.Finding, manyHosts bool) (folded []likeFindings) {
	places := map[device.Finding]int{}
	for _, f := range findings {
		sort := device.Finding{Code: f.Code, Severity: f.Severity, Model: f.Model, Text: f.Text, Fix: f.Fix}
		switch {
		case manyHosts && f.Code != device.CodeOutlier && f.Code != device.CodeExpectation:
			sort.Text, sort.Fix = withoutEvidence(f.Text), withoutEvidence(f.Fix)
		case f.Model != "":
			sort.Text = withAnyNode(f.Text)
		}
		place, seen := places[sort]
		if !seen {
			place = len(folded)
			places[sort] = place
			folded = append(folded, nil)
		}
		folded[place] = append(folded[place], f)
	}
	return folded
}

// withoutEvidence drops each word with a digit in it, and all from the first bracket or quotation mark,
// where a line of the kernel log stands.
func withoutEvidence(text string) string {
	if evidence := strings.IndexAny(text, `("`); evidence >= 0 {
		text = text[:evidence]
	}
	hasDigit := func(word string) bool { return strings.ContainsAny(word, decimalDigits) }
	return strings.Join(slices.DeleteFunc(strings.Fields(text), hasDigit), " ")
}

// withAnyNode writes /dev/dri/card3 as /dev/dri/cardN.
func withAnyNode(text string) string {
	words := strings.Split(text, " ")
	for i, word := range words {
		stem := strings.TrimRight(word, decimalDigits)
		if strings.HasPrefix(word, "/dev/") && stem != word {
			words[i] = stem + "N"
		}
	}
	return strings.Join(words, " ")
}

// message says where the findings are, and what the first of them says.
func (like likeFindings) message(manyHosts bool) string {
	first := like[0]
	var hosts, devices []string
	isAlike := true
	for _, f := range like {
		hosts, devices = append(hosts, cmp.Or(f.Host, "unnamed")), append(devices, cmp.Or(string(f.Number), string(f.Device)))
		isAlike = isAlike && f.Text == first.Text && f.Fix == first.Fix
	}
	where := when(manyHosts, fleet.FoldHosts(hosts)+": ")
	isOneHost := first.Host == like[len(like)-1].Host
	cards := fmt.Sprintf("%d × %s", len(like), first.Model)
	switch {
	case isAlike && (first.Model == "" || len(slices.Compact(slices.Clone(devices))) == 1):
		return where + first.Message()
	case first.Model == "":
		return fleet.FoldHosts(hosts) + ", such as " + hosts[0] + ": " + first.Text
	case isOneHost:
		cards += " (" + firstFew(devices) + ")"
	}
	switch {
	case isAlike:
		return where + cards + ": " + first.Text
	case manyHosts:
		cards += ", such as " + first.Number.InSentence(first.Device) + when(!isOneHost, " of "+hosts[0])
	default:
		first.Text = withAnyNode(first.Text)
	}
	return where + cards + ": " + first.Text
}

// firstFew names the first few things, and counts the rest.
func firstFew(things []string) string {
	const named = 3
	if len(things) <= named {
		return strings.Join(things, ", ")
	}
	return fmt.Sprintf("%s and %d more", strings.Join(things[:named], ", "), len(things)-named)
}
