package dom

import (
	"strings"

	"golang.org/x/net/html/atom"
)

// Limits on a page. The whole HTML standard on one page, at 13 MB, is within them.
const (
	// MostElements is how many elements and comments are read of a page, and mostAttributes how many attributes.
	MostElements   = 400_000
	mostAttributes = 1_000_000
	// mostNodes bounds its elements and runs of text together.
	mostNodes = 700_000
	// mostReopened bounds the elements that the parser may make by reopening unclosed formatting in each new block.
	mostReopened = 100_000
	// largestSheet is the most bytes of a <style> element whose text is kept.
	largestSheet = 8 << 10
)

// Survey is what a quick pass over a page's tags finds, before any memory is spent on its tree.
type Survey struct {
	// Elements, Texts and Attributes are about how many the tree will have.
	Elements, Texts, Attributes int
	// Cut says that the page went past a limit, and that its rest is left out.
	Cut bool

	source    string
	gaps      []gap // in the order of the source
	bytes     int   // of the source, less what nothing reads: half of a typical page
	lifted    int   // attributes
	explosive bool  // the standard's way of building the tree would cost out of all proportion
	noscript  bool
}

// gap is a stretch of the source that the parser is spared.
type gap struct {
	from, to int32
	// lifted is true of attributes, or a script's data, that are put back afterwards. The rest is what nothing reads.
	lifted bool
}

// scanner is a survey in the making.
type scanner struct {
	Survey
	trusted     bool // the scan is sure to agree with the tokenizer on what is a tag
	lifts       bool
	foreign     int // the open <svg> and <math> elements
	unclosed    map[atom.Atom]int
	open        int // the sum of unclosed
	reopened    int
	inParagraph bool
	copies      copies
}

// Scan surveys a page.
func Scan(source string) *Survey {
	s := scanner{Survey: Survey{source: source, bytes: len(source)}, trusted: true, unclosed: map[atom.Atom]int{}}
	s.lifts = !strings.Contains(source, markPrefix)
	s.drop(s.tags(), len(source))
	if s.explosive = s.reopened > mostReopened || s.copies.bytes > mostCopied; !s.explosive {
		s.Elements += s.reopened
	}
	return &s.Survey
}

// Bytes is the size of what will be parsed.
func (s *Survey) Bytes() int { return s.bytes }

// drop leaves the source from one index up to another out.
func (s *scanner) drop(from, to int) {
	s.gaps = append(s.gaps, gap{from: int32(from), to: int32(to)})
	s.bytes -= to - from
}

// tags reads the page's tags, and returns where a limit stopped it, or else the page's end.
func (s *scanner) tags() int {
	source := s.source
	for at := 0; ; {
		start := nextMarkup(source, at)
		if start < 0 {
			return len(source)
		}
		if start > at {
			s.Texts++
			s.copies.text(source[at:start])
		}
		name, closing, isTag := tagAt(source, start)
		var attributes int
		var plain gap
		if isTag {
			at, attributes, plain = endOfTag(source, start)
		} else {
			at = endOfOther(source, start)
		}
		// Stray end tags cost nothing, apart from </br> and </p>, which make an element.
		if !closing || name == atom.Br || name == atom.P && !s.inParagraph {
			s.Elements++
		}
		if name == atom.P {
			s.inParagraph = !closing
		}
		s.Attributes += attributes
		if s.Elements > MostElements || s.Elements+s.Texts > mostNodes || s.Attributes > mostAttributes {
			s.Cut, s.Attributes = true, s.Attributes-attributes
			return start
		}
		if !isTag {
			continue
		}
		s.copies.tag(name, closing, attributes)
		if plain.lifted && s.lifts && !closing && s.trusted && s.foreign == 0 && canLift(name) {
			s.gaps, s.lifted = append(s.gaps, plain), s.lifted+attributes
		}
		at = s.tag(name, closing, start, at)
	}
}

// tag takes note of the tag between two indexes, and returns where the scan goes on.
func (s *scanner) tag(name atom.Atom, closing bool, start, end int) int {
	tag := s.source[start:end]
	if isFormatting(name) {
		s.formatting(name, closing)
		return end
	}
	switch name {
	case atom.Svg, atom.Math:
		if closing {
			s.foreign = max(s.foreign-1, 0)
		} else if !strings.HasSuffix(tag, "/>") {
			s.foreign++
		}
	case atom.Plaintext:
		s.trusted = false
	case atom.Script, atom.Style, atom.Textarea, atom.Title, atom.Xmp, atom.Iframe, atom.Noembed, atom.Noframes,
		atom.Noscript:
		s.noscript = s.noscript || name == atom.Noscript
		if !closing && s.foreign == 0 {
			return s.rawText(name, tag, end)
		}
		// A drawing has none of the others. So the parser has probably left it, though its end tag is yet to come.
		if !closing && name != atom.Script && name != atom.Style && name != atom.Title {
			s.trusted = false
		}
	case 0:
		if s.foreign > 0 && s.trusted && strings.HasPrefix(tag, "<path ") {
			return s.dropPath(start, end)
		}
		fallthrough
	default:
		// The parser reopens at most three alike, so that many are free.
		s.reopened += max(s.open-3, 0)
	}
	return end
}

// isFormatting is true of the elements that the parser reopens in each new block while they are unclosed. Links are
// left out, because a link closes the one before it.
func isFormatting(name atom.Atom) bool {
	switch name {
	case atom.B, atom.Big, atom.Code, atom.Em, atom.Font, atom.I, atom.Nobr, atom.S, atom.Small, atom.Strike,
		atom.Strong, atom.Tt, atom.U:
		return true
	}
	return false
}

func (s *scanner) formatting(name atom.Atom, closing bool) {
	if !closing {
		s.unclosed[name]++
		s.open++
	} else if s.unclosed[name] > 0 {
		s.unclosed[name]--
		s.open--
	}
}

// rawText passes the text of an element in which tags do not count, and drops it if nothing reads it.
func (s *scanner) rawText(name atom.Atom, tag string, start int) (end int) {
	text := rawText(s.source[start:], name.String())
	end = start + len(text)
	switch name {
	case atom.Script:
		// After "<!--" and "<script", the next end tag does not end a script.
		_, comment, found := strings.Cut(text, "<!--")
		if found && strings.Contains(strings.ToLower(comment), "<script") {
			s.trusted = false
		}
		if s.trusted && !strings.Contains(strings.ToLower(tag), "json") && !strings.Contains(tag, "math/tex") {
			s.drop(start, end)
		} else if s.trusted && s.lifts && len(text) >= shortestLifted && isVerbatim(text) {
			s.gaps, s.lifted = append(s.gaps, gap{from: int32(start), to: int32(end), lifted: true}), s.lifted+1
		}
	case atom.Style:
		if s.trusted && len(text) > largestSheet {
			s.drop(start, end)
		}
	case atom.Noscript:
		// Its text is parsed later, so it counts towards the limits. No attribute is shorter than two bytes.
		elements := strings.Count(text, "<")
		attributes := min(len(text)/2, strings.Count(text, " ")+strings.Count(text, "\n"))
		if s.Elements+elements > MostElements || s.Attributes+attributes > mostAttributes {
			s.drop(start, end)
		} else {
			s.Elements, s.Attributes = s.Elements+elements, s.Attributes+attributes
		}
	}
	return end
}

// dropPath drops an empty <path>. Paths are nearly all the bytes of a drawing, and have no text.
func (s *scanner) dropPath(start, end int) int {
	const endTag = "</path>"
	if strings.HasPrefix(s.source[end:], endTag) {
		end += len(endTag)
	} else if !strings.HasSuffix(s.source[:end], `"/>`) && !strings.HasSuffix(s.source[:end], " />") {
		return end
	}
	s.drop(start, end)
	return end
}
