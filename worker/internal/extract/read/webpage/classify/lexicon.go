package classify

import (
	"iter"
	"math"
	"math/bits"
	"net/url"
	"slices"
)

// Kind is a kind of page that the lexicon tells apart.
type Kind int

// The kinds of page, and how many there are.
const (
	Article Kind = iota
	Thread
	Product
	Listing
	Service
	Manual
	PageKinds
)

var kindNames = [PageKinds]string{
	"page is article", "page is thread", "page is product", "page is listing", "page is service", "page is manual",
}

// Entry is what a word says of the blocks and pages that have it, in log-odds times Scale.
type Entry struct {
	Word Word
	// Alone is the word's evidence by itself, and Joint its weight beside the other words.
	Alone, Joint int8
	// Near weighs a name that stands close to the block, and a word in a short block.
	Near  int8
	Kinds [PageKinds]int8
}

// Scale is the number of an Entry's units in one of log-odds.
const Scale = 32

// Lexicon is a hash table of entries.
type Lexicon struct {
	entries []Entry // the first is that of every unknown word
	// slots index entries. They are small, so that the table stays in the processor's cache.
	slots []int32
	bits  int // there are 2^bits slots
}

// NewLexicon indexes entries.
func NewLexicon(entries []Entry) *Lexicon {
	size := bits.Len(uint(2*len(entries) + 1))
	l := &Lexicon{entries: append([]Entry{{}}, entries...), slots: make([]int32, 1<<size), bits: size}
	for i, entry := range entries {
		*l.slotOf(entry.Word) = int32(i + 1)
	}
	return l
}

// find returns a word's entry, which is all zeros for an unknown word.
func (l *Lexicon) find(w Word) *Entry { return &l.entries[*l.slotOf(w)] }

// slotOf returns a word's slot, or the free one that it would take.
func (l *Lexicon) slotOf(w Word) *int32 {
	for at := w.slot(l.bits); ; at = (at + 1) & (len(l.slots) - 1) {
		if slot := &l.slots[at]; *slot == 0 || l.entries[*slot].Word == w {
			return slot
		}
	}
}

// NearLevels is how many elements around a block count as near, and ShortBlock how many words make a short block.
const (
	NearLevels = 3
	ShortBlock = 6
)

// Names yields the names of each element around a block, from the inside out. Those around the whole page are left out.
func (e *Evidence) Names(block int) iter.Seq[[]Word] {
	return func(yield func([]Word) bool) {
		for at := e.blocks[block].holder; at > 0 && !e.wraps(at) && yield(e.namesOf(at)); {
			at = e.page.Nodes[at].Parent
		}
	}
}

func (e *Evidence) wraps(node int32) bool {
	n := &e.page.Nodes[node]
	return int(n.To-n.From) == len(e.blocks)
}

// Cues returns the words that tell what kind of page this is: its names, types, title, path and traits.
func (e *Evidence) Cues() []Word {
	var seen wordSet
	cues := make([]Word, 0, 512)
	add := func(w Word) {
		if count := seen.at(w); *count == 0 {
			*count, cues = 1, append(cues, w)
		}
	}
	var strong []Word
	if address, err := url.Parse(e.hints.URL); err == nil {
		strong = slices.AppendSeq(strong, nameWords(inAddress, address.Path))
	}
	for _, name := range e.hints.Types {
		strong = append(strong, hash(inSchema, name))
	}
	for _, w := range e.wordsOf(strong, e.hints.Title) {
		add(w)
	}
	for _, w := range e.names {
		add(w)
	}
	// The traits are few beside the names, and hold on more sites, so each counts twice.
	traits := e.traitCues()
	return append(append(cues, traits...), traits...)
}

// Spread is what the weights of so many words are multiplied by, so that a long text does not swamp a short one.
func Spread(words int) float32 { return float32(1 / math.Sqrt(float64(words+1))) }

// verdict is the lexicon's view of an element or a text, in log-odds.
type verdict struct{ joint, near, mean, least, most float32 }

func (l *Lexicon) weigh(words []Word) verdict {
	var joint, near, alone, least, most int32
	for _, w := range words {
		entry := l.find(w)
		joint, near, alone = joint+int32(entry.Joint), near+int32(entry.Near), alone+int32(entry.Alone)
		least, most = min(least, int32(entry.Alone)), max(most, int32(entry.Alone))
	}
	spread := Spread(len(words)) / Scale
	return verdict{
		float32(joint) * spread, float32(near) * spread, float32(alone) / float32(Scale*max(len(words), 1)),
		float32(least) / Scale, float32(most) / Scale,
	}
}

// known is the level of the share of a page's words that have an entry, judged by a sample. It is low in a language
// that the lexicon did not learn.
func (l *Lexicon) known(e *Evidence) byte {
	const sample = 200
	var found, tried float32
	for i := 0; i < len(e.words); i += len(e.words)/sample + 1 {
		tried++
		found += float32(flag(l.find(e.words[i]).Word != 0))
	}
	return ratio(found, tried) / 4
}

// ForgetLanguage makes a page's words unknown to any lexicon, as those of another language are. Words that were
// equal stay equal. It is for training.
func (e *Evidence) ForgetLanguage() {
	// A salt of the site's own keeps a lexicon from learning the new words.
	e.salt = hash(inAddress, e.hints.URL) &^ 1
	e.disguise(e.words)
}

// disguise changes all words but numbers by the page's salt, which is 0 outside training.
func (e *Evidence) disguise(words []Word) []Word {
	number := hash(inText, "0")
	for i := 0; e.salt != 0 && i < len(words); i++ {
		if words[i] != number {
			words[i] ^= e.salt
		}
	}
	return words
}

// wordsOf appends the words of a text that is not one of the page's blocks.
func (e *Evidence) wordsOf(words []Word, text string) []Word {
	start := len(words)
	words = new(prose).read(words, text)
	e.disguise(words[start:])
	return words
}

func (l *Lexicon) kinds(cues []Word) (odds [PageKinds]float32) {
	for _, w := range cues {
		for k, weight := range l.find(w).Kinds {
			odds[k] += float32(weight)
		}
	}
	for k := range odds {
		odds[k] *= CueSpread(len(cues)) / Scale
	}
	return odds
}

// CueSpread is Spread for a page's cues, which are many and each weak.
func CueSpread(cues int) float32 { return 4 * Spread(cues+100) }
