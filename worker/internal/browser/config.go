package browser

import (
	"fmt"
	"os/exec"
)

const maxPages = 64

// Config is the operator's settings for the browser.
type Config struct {
	// Chromium is the path of Chromium's headless shell. If it is empty, PATH is searched.
	Chromium string `env:"VALET_CHROMIUM"`
	// Pages is how many calls may have a page open at once. Others queue.
	Pages int `env:"VALET_BROWSER_PAGES" envDefault:"4"`
	// NoSandbox runs Chromium without its sandbox, for hosts that allow no user
	// namespaces. As root Chromium cannot have one, so there it is automatic.
	NoSandbox bool `env:"VALET_BROWSER_NO_SANDBOX"`
}

// Validate names the setting that cannot be used.
func (c Config) Validate() error {
	if c.Pages < 1 || c.Pages > maxPages {
		return fmt.Errorf("VALET_BROWSER_PAGES is %d; it must be from 1 to %d", c.Pages, maxPages)
	}
	return nil
}

// locate returns the program's path, or else how to supply it.
func (c Config) locate() (path, missing string) {
	const install = "install Chromium's headless shell (Debian: apt-get install chromium-headless-shell; " +
		"elsewhere: npx @puppeteer/browsers install chrome-headless-shell@stable) and put it on PATH or name it in VALET_CHROMIUM"
	if c.Chromium != "" {
		path, err := exec.LookPath(c.Chromium)
		if err != nil {
			return "", fmt.Sprintf(
				"VALET_CHROMIUM is %q, which is not a program that can be run: %s", c.Chromium, install,
			)
		}
		return path, ""
	}
	for _, name := range []string{"chromium-headless-shell", "chrome-headless-shell", "headless-shell", "headless_shell"} {
		if path, err := exec.LookPath(name); err == nil {
			return path, ""
		}
	}
	return "", "no browser was found: " + install
}
