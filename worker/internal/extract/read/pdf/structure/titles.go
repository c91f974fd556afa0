package structure

import (
	"maps"
	"slices"
	"strings"
)

// findBodyType returns the type of most of the paragraphs. Tables and code may have more letters, in another size.
func (d *Analysis) findBodyType() bodyType {
	const weightOfParagraphs = 20
	sizes, fonts := sizeCounts{}, map[string]int{}
	d.eachBlock(func(b *block, _ int) {
		if b.font == nil || b.kind == code {
			return
		}
		weight := 1
		if len(b.text) > longText && !b.lines[0].ended && !b.bold {
			weight = weightOfParagraphs
		}
		for _, l := range b.lines {
			sizes[halfPoints(b.size)] += weight * len(l.text)
			fonts[b.font.Name] += weight * len(l.text)
		}
	})
	for size, count := range d.sizes {
		sizes[size] += count
	}
	body := bodyType{size: sizes.commonest()}
	for _, name := range slices.Sorted(maps.Keys(fonts)) {
		if fonts[name] > fonts[body.font] {
			body.font = name
		}
	}
	return body
}

// coverPages counts the pages before the first that has running text, if the file begins with them. Their large lines
// are names, places and dates.
func (d *Analysis) coverPages() int {
	const most = 4
	if d.Empty() || d.pages[0].number != 1 {
		return 0
	}
	hasText := func(page sheet) bool {
		return slices.ContainsFunc(page.blocks, func(b block) bool {
			return b.kind == grid || b.kind == item || b.hasLeader || d.body.isText(&b)
		})
	}
	return max(slices.IndexFunc(d.pages[:min(len(d.pages), most+1)], hasText), 0)
}

// joinChapterLabels makes one heading of "Chapter 3" and the name under it.
func (d *Analysis) joinChapterLabels() {
	const nearTop = 4 // blocks
	for p := range d.pages {
		blocks := d.pages[p].blocks
		for i := 0; i+1 < min(len(blocks), nearTop); i++ {
			label, name := &blocks[i], &blocks[i+1]
			if label.font == nil || name.font == nil || !chapterLabel.MatchString(label.text) ||
				pageMarker.MatchString(label.text) {
				continue
			}
			large := d.body.isLarger(label) && name.size >= displayType*d.body.size
			named := strings.Contains(label.text, " ") && !isCaption(label.text) && d.body.setsOff(label) &&
				d.body.setsOff(name)
			if (large || named) && name.size >= (1-sameSize)*label.size && mayBeHeading(name) &&
				!sectionNumber.MatchString(name.text) {
				name.lines, name.labelled, name.spaceAbove = slices.Concat(
					label.lines,
					name.lines,
				), true, label.spaceAbove
				d.pages[p].blocks = slices.Delete(blocks, i, i+1)
				break
			}
		}
	}
}

// findTitle returns the largest text of the first page, if it stands out.
func (d *Analysis) findTitle() (title *block) {
	const nearTop, mostLines, longest = 12, 4, 300 // blocks, lines, bytes
	if d.Empty() || d.pages[0].number != 1 {
		return nil
	}
	blocks := d.pages[0].blocks
	for i := range blocks[:min(len(blocks), nearTop)] {
		b := &blocks[i]
		fits := b.kind != grid && len(b.lines) <= mostLines && len(key(b.text)) > 2 && len(b.text) < longest &&
			!pageMarker.MatchString(b.text) && !b.hasLeader &&
			(b.bold || !strings.HasSuffix(b.text, ".") || len(b.text) < longestLabel/2)
		stands := d.body.isLarger(b) || b.bold && i == 0 && b.size >= d.body.size
		if fits && stands && (title == nil || b.size > (1+sameSize)*title.size) {
			title = b
		}
	}
	if title != nil &&
		(sectionNumber.MatchString(title.text) || isUsualSection(key(title.text)) || isCaption(title.text)) {
		return nil
	}
	return title
}

// cutRunIn parts a numbered heading from the paragraph that begins on its line.
func cutRunIn(r row) (heading, rest row, found bool) {
	const leastGap = 0.6 // ems, where no full stop ends it
	if len(r.words) < 3 || r.words[0].text[0] > 'Z' || depthOf(r.words[0].text+" ") < 2 {
		return heading, rest, false
	}
	font := r.words[1].font
	if !font.Bold && !font.Italic && !font.SmallCaps || font.Math || startsLower(r.words[1].text) {
		return heading, rest, false
	}
	for at := 2; at < len(r.words); at++ {
		w, last := &r.words[at], &r.words[at-1]
		if w.font.Bold == font.Bold && w.font.Italic == font.Italic && w.font.SmallCaps == font.SmallCaps || w.math ||
			w.text == "." || w.font.Mono {
			continue
		}
		if strings.ContainsRune(".:?", lastRune(last.text)) || w.Left-last.Right > leastGap*w.size {
			return newRow(r.words[:at]), newRow(r.words[at:]), !startsLower(w.text)
		}
		break
	}
	return heading, rest, false
}
