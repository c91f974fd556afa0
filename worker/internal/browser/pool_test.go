package browser_test

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"

	"go.uber.org/goleak"

	"github.com/askvalet/valet/shared"
	"github.com/askvalet/valet/worker/internal/browser"
	"github.com/askvalet/valet/worker/internal/fetch"
	"github.com/askvalet/valet/worker/internal/fetch/fetchtest"
	"github.com/askvalet/valet/worker/internal/testkit"
)

// hold starts a call that waits for its site, and returns once the site has the request.
func hold(r *rig, site *testkit.Site) <-chan outcome[shared.Page] {
	before, result := seen(site, "/hang"), make(chan outcome[shared.Page], 1)
	go func() { result <- r.render(site.URL+"/hang", timeout(60)) }()
	eventually(r, "the site has the request", func() bool { return seen(site, "/hang") > before })
	return result
}

func TestKilledBrowserIsReplaced(t *testing.T) {
	pool := ownPool(t, browser.Config{Pages: 1})
	r := newRig(t, setup{pool: pool})
	site := testkit.NewSite(t, testkit.Routes{"/hang": testkit.Hang})
	kill := func(pid int) {
		if err := syscall.Kill(pid, syscall.SIGKILL); err != nil {
			t.Fatal(err)
		}
	}
	result := hold(r, site)
	first := group(t, pool)
	kill(pool.Parts()[0].PID)
	if err := (<-result).err; fetchtest.Outcome(err) != shared.InternalError {
		t.Errorf("a call that lost its browser got %v, which is not our own fault", err)
	}
	wantSeen(t, site, 1, "/hang")
	r.works()
	wantGone(t, first)

	kill(-group(t, pool))
	r.works()

	for _, part := range pool.Parts() {
		if part.Renderer {
			_ = syscall.Kill(part.PID, syscall.SIGKILL) // the last call's may be gone
		}
	}
	r.works()
}

func TestADeadNetworkProcessIsNotTheSitesFault(t *testing.T) {
	pool := ownPool(t, browser.Config{Pages: 1})
	r := newRig(t, setup{pool: pool})
	result := hold(r, testkit.NewSite(t, testkit.Routes{"/hang": testkit.Hang}))
	for _, part := range pool.Parts() {
		if part.Network {
			if err := syscall.Kill(part.PID, syscall.SIGKILL); err != nil {
				t.Fatal(err)
			}
		}
	}
	wantOurFault(t, (<-result).err, "network process died")
	r.works()
}

func TestHungBrowserIsReplaced(t *testing.T) {
	t.Parallel()
	pool := ownPool(t, browser.Config{Pages: 1})
	pool.SetQueueWait(time.Minute)
	r := newRig(t, setup{pool: pool})
	r.works()
	first := group(t, pool)
	if err := syscall.Kill(-first, syscall.SIGSTOP); err != nil {
		t.Fatal(err)
	}
	r.works()
	wantGone(t, first)
}

func TestGrownBrowserIsReplacedOnceItsCallsHaveEnded(t *testing.T) {
	if _, err := os.Stat("/proc/self/status"); err != nil {
		t.Skip("memory is measured only where there is /proc")
	}
	pool := ownPool(t, browser.Config{Pages: 2})
	pool.SetIdleBytes(1 << 20)
	r := newRig(t, setup{pool: pool})
	answer := make(chan struct{})
	site := testkit.NewSite(t, testkit.Routes{"/hang": func(w http.ResponseWriter, r *http.Request) {
		<-answer
		testkit.HTML("<p>Worth the wait")(w, r)
	}})
	result := hold(r, site)
	first := group(t, pool)
	r.works()
	eventually(t, "the browser takes no new calls", func() bool { return pool.Parts() == nil })
	close(answer)
	wantText(t, (<-result).ok(t), "Worth the wait")
	wantGone(t, first)
	r.works()
}

func TestPagesAreBoundedAndOneSiteCannotHoldThemAll(t *testing.T) {
	pool := ownPool(t, browser.Config{Pages: 2})
	r := newRig(t, setup{pool: pool, rules: fetch.Rules{SiteRate: 100}})
	var leave context.CancelFunc
	held := *r
	held.ctx, leave = context.WithCancel(r.ctx)
	defer leave()
	slow, other := testkit.NewSite(t, testkit.Routes{"/hang": testkit.Hang}), testkit.NewSite(t, testkit.Routes{"/hang": testkit.Hang})
	first := hold(&held, slow)
	pool.SetQueueWait(300 * time.Millisecond)
	if failure := r.render(slow.URL+"/second").fails(t, shared.RateLimited); failure.RetryAfterS == 0 {
		t.Errorf("got %+v", failure)
	}
	pool.SetQueueWait(time.Minute)
	second := hold(&held, other)
	pool.SetQueueWait(300 * time.Millisecond)
	third := testkit.NewSite(t, nil)
	r.render(third.URL).fails(t, shared.RateLimited)
	wantSeen(t, slow, 0, "/second")
	wantSeen(t, third, 0, "/")

	pool.SetQueueWait(time.Minute)
	time.AfterFunc(3500*time.Millisecond, leave)
	quick := testkit.NewSite(t, testkit.Routes{"/": script("done()")})
	wantText(t, r.render(quick.URL, timeout(3)).ok(t), "Done") // its time limit did not run while it queued
	for _, result := range []<-chan outcome[shared.Page]{first, second} {
		if err := (<-result).err; !errors.Is(err, context.Canceled) {
			t.Errorf("a call whose context ended returned %v", err)
		}
	}
}

func wantOurFault(t *testing.T, err error, text string) {
	t.Helper()
	if _, answer := errors.AsType[*shared.Error](err); err == nil || answer || !strings.Contains(err.Error(), text) {
		t.Errorf("got %v, want a fault of ours that says %q", err, text)
	}
}

func TestBrowserThatCannotStartIsOurFault(t *testing.T) {
	broken := wrapper(t, `echo "libnss3.so is missing" >&2; exit 127`)
	site := testkit.NewSite(t, nil)
	wantOurFault(t, newRig(t, setup{pool: ownPool(t, browser.Config{Chromium: broken, Pages: 1})}).render(site.URL).err, "libnss3.so is missing")
	if got := site.Targets(); got != nil {
		t.Errorf("the site saw %q", got)
	}
}

func TestCloseLeavesNoProcessFileOrGoroutine(t *testing.T) {
	site := testkit.NewSite(t, testkit.Routes{
		"/hang": testkit.Hang, "/file": withHeader("Content-Disposition", "attachment", testkit.Text("Saved")),
		"/": script(`localStorage.a = 1; Object.assign(document.createElement("a"), {href: "/file", download: "a.txt"}).click(); await sleep(400)`),
	})
	folder, variables := t.TempDir(), filepath.Join(t.TempDir(), "env")
	t.Setenv("VALET_SEARCH_KEY", "not for the browser")
	program := wrapper(t, `env >'`+variables+`'; cd '`+folder+`'; HOME=$PWD TMPDIR=$PWD exec "$chromium" "$@"`)
	before := goleak.IgnoreCurrent()
	pool := ownPool(t, browser.Config{Chromium: program, Pages: 2})
	r := newRig(t, setup{pool: pool})
	r.render(site.URL).ok(t)
	r.render(site.URL+"/file").fails(t, shared.UnsupportedContent)
	result, id := hold(r, site), group(t, pool)
	pool.Close()
	wantOurFault(t, (<-result).err, "closed")
	wantOurFault(t, r.render(site.URL).err, "closed")
	wantGone(t, id)
	wantEmpty(t, folder)
	if env, err := os.ReadFile(variables); err != nil || strings.Contains(string(env), "VALET_") {
		t.Errorf("the browser was given the worker's settings (%v)", err)
	}
	site.CloseClientConnections()
	goleak.VerifyNone(t, before)
}

// wantEmpty allows the cache of the system's fonts, which is no call's.
func wantEmpty(t *testing.T, folder string) {
	t.Helper()
	_ = filepath.WalkDir(folder, func(path string, _ os.DirEntry, _ error) error {
		if path != folder && !strings.HasSuffix(path, ".cache") && !strings.Contains(path, "fontconfig") {
			t.Errorf("%s was left behind", path)
		}
		return nil
	})
}

func TestBrowserDiesWithAKilledWorker(t *testing.T) {
	if url := os.Getenv("BE_THE_WORKER"); url != "" {
		r := newRig(t, setup{})
		r.works()
		fmt.Println(group(t, sharedPool))
		r.render(url, timeout(60))
		return
	}
	newRig(t, setup{})
	site := testkit.NewSite(t, testkit.Routes{"/": script(`navigator.sendBeacon("/looping"); for (;;);`)})
	folder := t.TempDir()
	worker := exec.Command(os.Args[0], "-test.run=^"+t.Name()+"$")
	worker.Env = append(os.Environ(), "BE_THE_WORKER="+site.URL, "TMPDIR="+folder, "HOME="+folder)
	stdout, _ := worker.StdoutPipe()
	if err := worker.Start(); err != nil {
		t.Fatal(err)
	}
	defer func() { _, _ = worker.Process.Kill(), worker.Wait() }()
	var id int
	if _, err := fmt.Fscan(bufio.NewReader(stdout), &id); err != nil {
		t.Fatal(err)
	}
	eventually(t, "the page is looping", func() bool { return seen(site, "/looping") > 0 })
	if !running(t, id) {
		t.Fatal("the browser's processes cannot be seen")
	}
	_ = worker.Process.Kill()
	wantGone(t, id)
	wantEmpty(t, folder)
}

func TestMissingBrowserSaysHowToInstallIt(t *testing.T) {
	t.Setenv("PATH", t.TempDir())
	t.Setenv("VALET_CHROMIUM", "")
	for path, want := range map[string]string{"": "no browser was found", "/no/such/browser": `VALET_CHROMIUM is "/no/such/browser"`} {
		if got := ownPool(t, browser.Config{Chromium: path, Pages: 1}).Missing(); !strings.Contains(got, want) || !strings.Contains(got, "apt-get install") {
			t.Errorf("got %q", got)
		}
	}
}

func TestBadSettingIsNamed(t *testing.T) {
	for pages, valid := range map[int]bool{0: false, 1: true, 64: true, 65: false} {
		if err := (browser.Config{Pages: pages}).Validate(); (err == nil) != valid || err != nil && !strings.Contains(err.Error(), "VALET_BROWSER_PAGES") {
			t.Errorf("%d pages: got %v", pages, err)
		}
	}
}
