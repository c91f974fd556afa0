package extract

import (
	"net/url"
	"path"
	"slices"
	"strings"

	"github.com/askvalet/valet/worker/internal/extract/read"
	"github.com/askvalet/valet/worker/internal/extract/read/archive"
	"github.com/askvalet/valet/worker/internal/extract/read/csv"
	"github.com/askvalet/valet/worker/internal/extract/read/epub"
	"github.com/askvalet/valet/worker/internal/extract/read/feed"
	"github.com/askvalet/valet/worker/internal/extract/read/jsonpart"
	"github.com/askvalet/valet/worker/internal/extract/read/markdown"
	"github.com/askvalet/valet/worker/internal/extract/read/notebook"
	"github.com/askvalet/valet/worker/internal/extract/read/office"
	"github.com/askvalet/valet/worker/internal/extract/read/opendocument"
	"github.com/askvalet/valet/worker/internal/extract/read/pdf"
	"github.com/askvalet/valet/worker/internal/extract/read/picture"
	"github.com/askvalet/valet/worker/internal/extract/read/plain"
	"github.com/askvalet/valet/worker/internal/extract/read/webpage"
)

// format is a kind of file, and its reader.
type format struct {
	read  read.Reader
	types mediaTypes
	// extensions name the format at an address that is served as plain text, as code hosts serve every file.
	extensions string
	traits
}

// traits say what a reader needs, and what it can do.
type traits uint8

const (
	isText   traits = 1 << iota // it reads File.Text
	converts                    // with convert off, the file is passed on as plain text
	selects                     // it takes a selector
	draws                       // it can return a picture
)

// formats lists the readers. A file goes to the first that takes its type and does not return read.ErrOtherFormat.
func formats(engine *pdf.Engine) []format {
	return []format{
		{webpage.Read, htmlTypes, "", isText | selects},
		{engine.Read, pdfTypes, "", draws},
		{office.Read, archiveTypes, "", 0},
		{opendocument.Read, archiveTypes, "", 0},
		{epub.Read, archiveTypes, "", 0},
		{archive.Refuse, archiveTypes, "", 0},
		{picture.Read, pictureTypes, "", draws},
		{markdown.Read, types("text/markdown text/x-markdown"), ".md .markdown", isText | converts},
		{csv.Read, types("*/csv */x-csv text/*-separated-values"), ".csv .tsv", isText | converts},
		{feed.Read, types("text/plain", xmlTypes), "", converts},
		{feed.ReadSitemap, types("text/plain", xmlTypes), "", converts},
		{jsonpart.Read, types("text/plain *+json", jsonTypes), "", isText | selects},
		{feed.ReadJSON, types("text/plain", jsonTypes), "", isText | converts},
		{notebook.Read, types("text/plain", jsonTypes), "", isText | converts},
		{plain.Read, types(`text/* *+json application/csv application/x-ndjson application/jsonl application/*yaml
			application/toml application/*javascript application/x-sh`, jsonTypes, xmlTypes), "", isText},
	}
}

// knownFormats is for questions about types and names, which need no engine.
var knownFormats = formats(nil)

// takes reports whether a file may be of the format.
func (f format) takes(media, address string) bool {
	return f.types.has(media) || media == "text/plain" && f.isNamedBy(address)
}

// isNamedBy reports whether an address ends in one of the format's extensions.
func (f format) isNamedBy(address string) bool {
	if f.extensions == "" {
		return false
	}
	u, err := url.Parse(address)
	return err == nil &&
		slices.Contains(strings.Fields(f.extensions), path.Ext(strings.TrimSuffix(strings.ToLower(u.Path), ".gz")))
}
