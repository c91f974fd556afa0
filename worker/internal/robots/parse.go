package robots

import (
	"bytes"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/jimsmart/grobotstxt"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// Clip cuts a file at MaxBytes, and drops a line that the limit cut.
func Clip(file []byte) []byte {
	if len(file) <= MaxBytes {
		return file
	}
	// A line that ends exactly at the limit is whole.
	end := bytes.LastIndexAny(file[:MaxBytes+1], "\r\n")
	return file[:max(end, 0)]
}

// Compile returns the rules that file has for the agent with this token.
func Compile(file []byte, token string, policy Policy) *Rules {
	p := parse(decode(file), token, policy)
	if len(p.groups) == 0 {
		return newRules("", nil, p.signals)
	}
	g := p.groups[0]
	return newRules(g.name, g.rules, append(p.signals, g.signals...))
}

// decode returns the part of a file that counts, as text.
func decode(file []byte) string {
	// Windows tools save UTF-16 with a byte-order mark. These decoders never fail.
	decoded, _, _ := transform.Bytes(unicode.BOMOverride(transform.Nop), Clip(file))
	return string(decoded)
}

func splitLines(text string) []string { return strings.Split(lineEnds.Replace(text), "\n") }

// parse returns a parser that holds the groups which could apply to the token.
func parse(text, token string, policy Policy) *parser {
	p := &parser{policy: policy, lines: splitLines(text)}
	for _, name := range []string{token, policy.Family, "*"} {
		if name != "" {
			p.groups = append(p.groups, &group{token: name})
		}
	}
	grobotstxt.Parse(text, p)
	p.groups = slices.DeleteFunc(p.groups, func(g *group) bool { return g.name == "" })
	return p
}

var lineEnds = strings.NewReplacer("\r\n", "\n", "\r", "\n")

// group gathers every group of the file that names one token.
type group struct {
	token   string
	name    string // the token as the file spells it; empty until it is seen
	line    int    // where it is first seen
	current bool
	rules   []rule
	signals []signal
	// surplus is the line of the first rule past the policy's count, or 0.
	surplus int
}

// parser is the grobotstxt.ParseHandler.
type parser struct {
	policy    Policy
	lines     []string
	groups    []*group // in order of preference
	inRules   bool
	seenAgent bool
	signals   []signal // those above the first group
}

func (p *parser) HandleUserAgent(line int, value string) {
	name := productToken(value)
	for _, g := range p.groups {
		if p.inRules {
			g.current = false
		}
		if strings.EqualFold(name, g.token) {
			g.current = true
			if g.name == "" {
				g.name, g.line = strings.Clone(name), line
			}
		}
	}
	p.inRules, p.seenAgent = false, true
}

// productToken returns the part of a User-agent value that counts.
func productToken(value string) string {
	if value == "*" || strings.HasPrefix(value, "* ") || strings.HasPrefix(value, "*\t") {
		return "*"
	}
	rest := strings.TrimLeftFunc(value, func(r rune) bool {
		return 'a' <= r && r <= 'z' || 'A' <= r && r <= 'Z' || r == '-' || r == '_'
	})
	return value[:len(value)-len(rest)]
}

func (p *parser) HandleAllow(line int, _ string)    { p.addRule(line, true) }
func (p *parser) HandleDisallow(line int, _ string) { p.addRule(line, false) }

func (p *parser) addRule(line int, allow bool) {
	p.inRules = true
	text, pattern := splitLine(p.lines[line-1])
	if pattern == "" || p.policy.MaxRuleChars > 0 && utf8.RuneCountInString(pattern) > p.policy.MaxRuleChars {
		return
	}
	for _, g := range p.groups {
		switch {
		case !g.current:
		case p.policy.MaxRules == 0 || len(g.rules) < p.policy.MaxRules:
			g.rules = append(g.rules, rule{compilePattern(pattern), allow, strings.Clone(text), line})
		case g.surplus == 0:
			g.surplus = line
		}
	}
}

// splitLine returns a line without its comment, and its value. The parser's own
// value is already escaped, and cut at 16 KiB.
func splitLine(line string) (text, value string) {
	text, _, _ = strings.Cut(line, "#")
	text = strings.TrimSpace(text)
	separator := strings.IndexByte(text, ':')
	if separator < 0 {
		separator = strings.IndexAny(text, " \t")
	}
	return text, strings.TrimSpace(text[separator+1:])
}

// HandleUnknownAction takes a Content-Signal or Content-Usage line as a rule of its group, which
// ends the group's list of agents. Any other line ends nothing: RFC 9309 section 2.2.4.
func (p *parser) HandleUnknownAction(line int, key, _ string) {
	kind, ok := signalKindOf(key)
	if !ok {
		return
	}
	p.inRules = true
	_, value := splitLine(p.lines[line-1])
	if !p.seenAgent {
		p.signals = addSignal(p.signals, kind, value)
	}
	for _, g := range p.groups {
		if g.current {
			g.signals = addSignal(g.signals, kind, value)
		}
	}
}

func (*parser) HandleRobotsStart()        {}
func (*parser) HandleRobotsEnd()          {}
func (*parser) HandleSitemap(int, string) {}
