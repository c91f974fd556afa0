package robots

import "strings"

const (
	maxSignals     = 64
	maxSignalBytes = 512
)

// Signals are what a robots.txt says about the use of one URL's content.
type Signals struct {
	ContentSignal, ContentUsage string
}

// signalKind is one of the two directives that state a preference about use.
type signalKind uint8

const (
	contentSignal signalKind = iota
	contentUsage
)

func signalKindOf(key string) (kind signalKind, ok bool) {
	if strings.EqualFold(key, "content-usage") {
		return contentUsage, true
	}
	return contentSignal, strings.EqualFold(key, "content-signal")
}

// signal is the value of such a line, as in "/blog/ ai-train=no, ai-input=yes".
type signal struct {
	kind    signalKind
	pattern pattern
	value   string
}

func addSignal(signals []signal, kind signalKind, value string) []signal {
	if len(signals) == maxSignals || len(value) > maxSignalBytes {
		return signals
	}
	path := ""
	if strings.HasPrefix(value, "/") {
		path = strings.Fields(value)[0]
	}
	return append(signals, signal{kind, compilePattern(path), strings.Clone(strings.TrimSpace(value[len(path):]))})
}

// signalFor joins the signals of one kind with the longest path that matches.
func signalFor(signals []signal, kind signalKind, t target) string {
	var values []string
	longest := 0
	for _, s := range signals {
		if s.kind != kind || s.pattern.length < longest || !s.pattern.covers(t) {
			continue
		}
		if s.pattern.length > longest {
			values, longest = nil, s.pattern.length
		}
		values = append(values, s.value)
	}
	return strings.Join(values, ", ")
}

// ForbidsAIInput reports whether a Content-Signal value says ai-input=no.
func ForbidsAIInput(signal string) bool {
	for part := range strings.SplitSeq(signal, ",") {
		if strings.EqualFold(strings.Join(strings.Fields(part), ""), "ai-input=no") {
			return true
		}
	}
	return false
}
