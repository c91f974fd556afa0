package corpus

// manual is a Debian package of documentation. Each generator marks a page's own text with an element or two.
type manual struct {
	generator, language string
	debian              string // the package
	pages               string // a pattern for its pages, under /usr/share
	own, less           string // selectors: the page's own text, and the navigation within that
}

const (
	roleMain   = "[role=main]"
	docBookNav = ".navheader, .navfooter"
	doxygenOwn = "div.header .headertitle, div.contents"
	gtkDocNav  = "table.navigation, div.footer"
)

var manuals = []manual{
	{"Sphinx", "English", "python3.11-doc", "doc/python3.11/html/library/*.html", roleMain, ""},
	{"Sphinx", "English", "python-attr-doc", "doc/python-attr-doc/html/*.html", roleMain, ""},
	{"Sphinx", "English", "python-requests-doc", "doc/python-requests-doc/html/*/*.html", roleMain, ""},
	{"Sphinx", "Japanese", "developers-reference-ja", "developers-reference/ja/*.html", roleMain, ""},
	{"DocBook", "German", "debian-reference-de", "debian-reference/*.de.html", "body", docBookNav},
	{"DocBook", "Chinese", "debian-reference-zh-cn", "debian-reference/*.zh-cn.html", "body", docBookNav},
	{"DocBook", "Russian", "aptitude-doc-ru", "doc/aptitude/html/ru/*.html", "body", docBookNav},
	{"DocBook", "English", "postgresql-doc-15", "doc/postgresql-doc-15/html/*.html", "body", docBookNav},
	{"AsciiDoc", "English", "git-doc", "doc/git-doc/*.html", "#header, #content", ""},
	{"Doxygen", "English", "libusb-1.0-doc", "doc/libusb-1.0-doc/api-1.0/*.html", doxygenOwn, ""},
	{"Doxygen", "English", "libjsoncpp-doc", "doc/libjsoncpp-doc/*.html", doxygenOwn, ""},
	{"gtk-doc", "English", "libglib2.0-doc", "gtk-doc/html/glib/*.html", "body", gtkDocNav},
	{"gtk-doc", "English", "libcairo2-doc", "gtk-doc/html/cairo/*.html", "body", gtkDocNav},
	{"MkDocs", "English", "mkdocs-doc", "doc/mkdocs/html/*/*.html", roleMain, ""},
	{"MkDocs", "English", "python-markdown-doc", "doc/python-markdown-doc/docs/*/*.html", roleMain, ""},
	{
		"MkDocs", "English", "python-djangorestframework-doc",
		"doc/python3-djangorestframework/html/api-guide/*/index.html", "#main-content", "",
	},
	{
		"Javadoc", "English", "libcommons-io-java-doc",
		"doc/libcommons-io-java/api/org/apache/commons/io/*/*.html", "main", "",
	},
	{"mdBook", "English", "rust-doc", "doc/rust-doc/html/reference/*/*.html", "main", ""},
	{"rustdoc", "English", "cargo-doc", "doc/cargo/doc/syn/*.html", "#main-content", ""},
	{"Texinfo", "English", "maxima-doc", "doc/maxima-doc/html/maxima_*.html", "body", "div.header"},
	{"Node.js", "English", "nodejs-doc", "doc/nodejs/api/*.html", "#apicontent", ""},
	{
		"Apache",
		"French",
		"apache2-doc",
		"doc/apache2-doc/manual/fr/mod/*.html",
		"#page-content",
		"#quickview, .toplang",
	},
	{"Apache", "Japanese", "apache2-doc", "doc/apache2-doc/manual/ja/*.html", "#page-content", "#quickview, .toplang"},
}
