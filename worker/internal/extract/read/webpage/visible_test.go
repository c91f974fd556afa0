package webpage_test

import "testing"

func TestADrawingGivesItsLabels(t *testing.T) {
	wantMarkdown(t, [][2]string{
		{`<svg><title>Chart</title><g aria-hidden="true"><text>Quince <tspan>4</tspan>1 t</text></g>` +
			`<text><tspan x="0">Pear</tspan><tspan x="0" dy="1em">77 t</tspan></text></svg>`, "Quince 41 t; Pear 77 t"},
		{`<svg><foreignObject><div>Pick<br>fruit</div></foreignObject><svg><text>Press</text></svg></svg>`, "Pick fruit; Press"},
		{`<svg><switch><foreignObject><p>Pick fruit</p></foreignObject><text>Pick fr...</text></switch></svg>`, "Pick fruit"},
		{`<svg role="img" aria-label="Crops rose"><text>41 t</text></svg>`, "Crops rose 41 t"},
		{`<p>Grade<svg><text>A</text></svg>pears`, "Grade A pears"},
	})
}

func TestAFieldIsTextUnlessItOnlyPromptsOrActs(t *testing.T) {
	wantMarkdown(t, [][2]string{
		{"<textarea>prune: yes\nwater: no</textarea>", "prune: yes  \nwater: no"},
		{`<textarea readonly><img src="badge.png"></textarea>`, `\<img src="badge.png">`},
		{`<p>Port <input value="8443"> <input type="hidden" value="7"> <input type="password" value="7">`, "Port 8443"},
		{`<p>Pears <input value="1"> <input type="submit" value="Buy for £12"> <input type="submit" value="Send">`, "Pears Buy for £12"},
		{`<p>Picked<progress value="70" max="100"></progress>, ripe <meter value="0.4"></meter>`, "Picked 70/100, ripe 0.4/1"},
		{`<p>Picked <progress value="70" max="100">70%</progress><progress value="0"></progress>`, "Picked 70%"},
		{`<map><area href="/north"><p>North field</p></map>`, "North field"},
	})
}

func TestAFrameThatThePageWroteLeavesAGap(t *testing.T) {
	wantMarkdown(t, [][2]string{
		{`<p>See <iframe srcdoc="Pears"></iframe></p>Figs`, "See\n\n[… a frame that the page wrote is not read; use render]\n\nFigs"},
		{`<p>See <iframe srcdoc="Pears" height="0"></iframe>`, "See"},
	})
}

func TestRubyReadingsFollowTheirBlock(t *testing.T) {
	const eat, pear = `<ruby>食<rt>た</rt></ruby>`, `<ruby>梨<rp>(</rp><rt>なし</rt><rp>)</rp></ruby>`
	wantMarkdown(t, [][2]string{
		{"<p>" + pear + "を" + eat + "べる。" + pear + "。<br><br></p><p>木</p>", "梨を食べる。梨。 (梨: なし; 食: た)\n\n木"},
		{"<table><tr><th>A<th>B<tr><td>" + pear + "<td>3</table>", "| A | B |\n| --- | --- |\n| 梨 (梨: なし) | 3 |"},
	})
}
