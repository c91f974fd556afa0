package feed

import (
	"bytes"
	"cmp"
	"encoding/xml"
	"errors"
	"io"
	"slices"
	"strings"

	"golang.org/x/net/html"
	"golang.org/x/net/html/charset"

	"github.com/askvalet/valet/shared"
	"github.com/askvalet/valet/worker/internal/extract/document"
	"github.com/askvalet/valet/worker/internal/extract/read"
)

// xmlCost is the memory for a byte of an entry while it is decoded: each "<link/>" becomes a struct.
const xmlCost = 24

// xmlEntry is an item of RSS or an entry of Atom. Names match in any namespace, so those of Dublin Core and Media RSS
// do too, and an element may come more than once.
type xmlEntry struct {
	Titles    []construct  `xml:"title"`
	Links     []xmlLink    `xml:"link"`
	GUID      string       `xml:"guid"`
	PubDate   string       `xml:"pubDate"`
	Published string       `xml:"published"`
	Date      string       `xml:"date"`
	Updated   string       `xml:"updated"`
	Authors   []xmlName    `xml:"author"`
	Creators  []xmlName    `xml:"creator"`
	Subjects  []xmlName    `xml:"category"`
	Texts     []construct  `xml:"description"`
	Encoded   []construct  `xml:"encoded"`
	Summaries []construct  `xml:"summary"`
	Contents  []construct  `xml:"content"`
	Media     string       `xml:"group>description"`
	Files     []attachment `xml:"enclosure"`
	// Others are what a publisher adds, such as a price, a place or a length.
	Others []construct `xml:",any"`
}

// plumbing lists the elements of an entry that are only for programs.
const plumbing = "id comments commentRss post-id origLink thumbnail"

type xmlLink struct {
	Text string `xml:",chardata"`
	Href string `xml:"href,attr"`
	Rel  string `xml:"rel,attr"`
	Type string `xml:"type,attr"`
}

type xmlName struct {
	Text string `xml:",chardata"`
	Name string `xml:"name"`
	Term string `xml:"term,attr"`
}

// construct is text, escaped HTML or XHTML (RFC 4287, section 3.1).
type construct struct {
	XMLName xml.Name
	Type    string `xml:"type,attr"`
	Text    string `xml:",chardata"`
	Markup  string `xml:",innerxml"`
}

func (c construct) html() string {
	switch {
	case c.hasElements():
		return c.Markup
	case strings.Contains(c.Type, "html"), c.XMLName.Local == "description", c.XMLName.Local == "encoded":
		return c.Text
	}
	return asHTML(c.Text)
}

// hasElements is true of XHTML, and of HTML that its writer did not escape.
func (c construct) hasElements() bool {
	return strings.Contains(c.Markup, "<") && !strings.Contains(c.Markup, "<![CDATA[")
}

func (c construct) plain() string {
	if !strings.Contains(c.Type, "html") && !c.hasElements() {
		return html.UnescapeString(c.Text) // RSS does not say whether a title is HTML, and many escape theirs twice
	}
	return wordsOf(c.html())
}

// Read is the read.Reader of RSS and Atom.
func Read(file read.File, to *document.Builder) error {
	body, decoder := newDecoder(file.Body, to.Meter)
	var open []string
	var head struct{ title, description construct }
	entries := 0
	for {
		token, err := decoder.Token()
		switch t := token.(type) {
		case xml.CharData:
			if len(open) == 0 && !isBlank(t) {
				err = io.EOF
			}
		case xml.EndElement:
			open = open[:max(len(open)-1, 0)]
		case xml.StartElement:
			switch name := t.Name.Local; {
			case len(open) == 0 && !slices.Contains([]string{"rss", "feed", "RDF"}, name):
				err = io.EOF
			case len(open) == 0, name == "channel" && len(open) == 1:
				open = append(open, name)
			case name == "item", name == "entry":
				var e xmlEntry
				if err = decode(body, decoder, &e, &t); err == nil {
					if entries++; entries == 1 {
						addHead(head.title.plain(), head.description.plain(), to)
					}
					e.entry().add(to)
				}
			case name == "title" && head.title.Text == "":
				err = decoder.DecodeElement(&head.title, &t)
			case (name == "description" || name == "subtitle") && head.description.Text == "":
				err = decoder.DecodeElement(&head.description, &t)
			case name == "language":
				err = decoder.DecodeElement(&to.Metadata.Language, &t)
			default:
				err = decoder.Skip()
			}
		}
		switch {
		case err == nil:
		case entries == 0:
			to.Metadata.Language = ""
			return read.ErrOtherFormat
		case errors.Is(err, io.EOF):
			return nil
		default:
			to.Cut(
				shared.WarnDocumentCut,
				"the rest of the feed is damaged or cut off; convert: false returns it as it came",
			)
			return nil
		}
	}
}

func (x xmlEntry) entry() entry {
	e := entry{date: cmp.Or(x.PubDate, x.Published, x.Date, x.Updated), files: x.Files}
	for _, title := range x.Titles {
		e.title = cmp.Or(e.title, title.plain())
	}
	for _, summary := range slices.Concat(x.Texts, x.Summaries, []construct{{Text: x.Media}}) {
		e.summary = cmp.Or(e.summary, summary.html())
	}
	for _, content := range slices.Concat(x.Encoded, x.Contents) {
		e.content = cmp.Or(e.content, content.html())
	}
	for _, link := range x.Links {
		switch link.Rel {
		case "", "alternate":
			e.link = cmp.Or(e.link, link.Href, strings.TrimSpace(link.Text))
		case "enclosure":
			e.files = append(e.files, attachment{link.Href, link.Type})
		}
	}
	if strings.HasPrefix(x.GUID, "http") {
		e.link = cmp.Or(e.link, x.GUID)
	}
	for _, name := range slices.Concat(x.Authors, x.Creators, x.Subjects) {
		e.facts = append(e.facts, strings.TrimSpace(cmp.Or(name.Name, name.Term, name.Text)))
	}
	for _, other := range x.Others {
		other.Markup = strings.ReplaceAll(other.Markup, "><", "> <") // its parts are values of their own
		name, value := other.XMLName.Local, strings.TrimSpace(other.plain())
		if value != "" && !slices.Contains(strings.Fields(plumbing), name) {
			e.facts = append(e.facts, name+": "+value)
		}
	}
	return e
}

// newDecoder returns a decoder that forgives what browsers do. For a file that does not begin with a tag it has nothing
// to decode, since all of that would be one token.
func newDecoder(file []byte, meter *document.Meter) (*legible, *xml.Decoder) {
	if !bytes.HasPrefix(bytes.TrimLeft(file, blank), []byte("<")) {
		file = nil
	}
	body := &legible{Reader: bytes.NewReader(file), meter: meter}
	decoder := xml.NewDecoder(body)
	decoder.Strict, decoder.Entity, decoder.CharsetReader = false, xml.HTMLEntity, charset.NewReaderLabel
	return body, decoder
}

const blank = "\ufeff \t\r\n"

func isBlank(text xml.CharData) bool { return len(bytes.Trim(text, blank)) == 0 }

// legible reads XML less its control characters, which are errors there, and charges a meter for what is decoded.
type legible struct {
	io.Reader
	meter *document.Meter
	spent int
}

func (l *legible) Read(p []byte) (int, error) {
	n, err := l.Reader.Read(p)
	if l.spent += xmlCost * n; !l.meter.Spend(xmlCost * n) {
		return 0, l.meter.Err()
	}
	isControl := func(c byte) bool { return c < ' ' && c != '\t' && c != '\n' && c != '\r' }
	return len(slices.DeleteFunc(p[:n], isControl)), err
}

// decode decodes an entry, whose memory then comes back.
func decode[T xmlEntry | location](l *legible, decoder *xml.Decoder, into *T, start *xml.StartElement) error {
	l.meter.Free(l.spent)
	l.spent = 0
	return decoder.DecodeElement(into, start)
}
