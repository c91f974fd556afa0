package browser

import "time"

// Limits on one call. A page that passes one of the first four is cut off from
// the network and returned as it is, with the warning partial.
const (
	maxRequests = 1000
	maxBytes    = 64 << 20
	maxPopups   = 10
	maxDialogs  = 50

	// fatalPopups ends the call of a page that goes on opening them.
	fatalPopups = 50
	// maxProcessBytes is the memory at which one of the browser's processes is killed.
	maxProcessBytes = 1 << 30
	// maxSettle is how long after its DOM is ready a page may take to settle.
	maxSettle = 10 * time.Second
	// maxScrollSteps is how many screens a page is scrolled by, and maxScrolling for how long.
	maxScrollSteps = 300
	maxScrolling   = 20 * time.Second
	// maxFrames is how many frames' text is read, maxFrameDepth how deep, and maxFramesTime for how long.
	maxFrames     = 10
	maxFrameDepth = 3
	maxFramesTime = 2500 * time.Millisecond
	// grace is how long past the time limit a page may take to be saved.
	grace = 4 * time.Second
)

// Limits on an image.
const (
	// MaxImageSide is the most pixels that a picture is wide or high.
	MaxImageSide   = 16384
	maxImagePixels = 25_000_000
	// maxImageBytes leaves a reply 730 kB, after base64, for meta and the URLs.
	maxImageBytes = 5_000_000
)

// Limits on one browser.
const (
	// maxIdleBytes is the memory, its pages apart, at which it is replaced.
	maxIdleBytes = 384 << 20
	// maxCalls replaces it where memory cannot be measured.
	maxCalls = 2000
	// maxSpares is how many tabs it has made ahead.
	maxSpares = 2
	// patience is how long it may take to open or close a tab before it counts as hung.
	patience = 10 * time.Second
)
