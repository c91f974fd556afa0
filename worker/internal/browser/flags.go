package browser

import (
	"os"
	"slices"
	"strings"
)

// flags returns Chromium's command line. It names no profile folder: without
// one the headless shell keeps everything in memory, and leaves nothing behind.
func (c Config) flags(userAgent string) []string {
	flags := []string{
		"--no-first-run", "--disable-gpu", "--hide-scrollbars", "--mute-audio", "--disable-dev-shm-usage",
		"--disable-background-networking", "--disable-component-update", "--disable-sync", "--disable-breakpad",
		"--autoplay-policy=user-gesture-required", "--force-color-profile=srgb", "--js-flags=--max-old-space-size=256",
		// Below this level a page's console would reach our end of standard error.
		"--log-level=2",
		// Only a flag reaches popups and workers too.
		"--user-agent=" + userAgent,
		// Whatever belongs to no call gets a proxy whose name cannot resolve.
		"--proxy-server=socks5://nowhere.invalid", "--proxy-bypass-list=" + noBypass,
		// DNS and UDP would go around a proxy.
		"--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
		"--force-webrtc-ip-handling-policy=disable_non_proxied_udp", "--disable-quic",
		// The first blanks the client hints, which say HeadlessChrome. The rest stop
		// pages from being loaded ahead or restored, which no check would see.
		"--enable-features=UACHOverrideBlank,PrefetchSchedulerTesting" +
			":kPrefetchSchedulerTestingActiveSetSizeLimitForBase/0/kPrefetchSchedulerTestingActiveSetSizeLimitForBurst/0",
		"--disable-features=Prerender2,BackForwardCache",
	}
	if c.NoSandbox || os.Geteuid() == 0 {
		flags = append(flags, "--no-sandbox")
	}
	return flags
}

// noBypass sends loopback and link-local addresses to the proxy like any other.
const noBypass = "<-loopback>"

// environment returns what Chromium needs of ours, and so none of the worker's keys.
func environment() []string {
	needed := []string{
		"PATH=",
		"HOME=",
		"TMPDIR=",
		"TZ=",
		"LANG=",
		"LC_",
		"XDG_",
		"FONTCONFIG_",
		"LD_LIBRARY_PATH=",
		"CHROME_DEVEL_SANDBOX=",
	}
	return slices.DeleteFunc(os.Environ(), func(variable string) bool {
		return !slices.ContainsFunc(needed, func(prefix string) bool { return strings.HasPrefix(variable, prefix) })
	})
}
