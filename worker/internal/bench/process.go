package main

import (
	"bytes"
	"crypto/rand"
	"encoding/json"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/askvalet/valet/shared"
)

// process is a server on loopback, measured from outside.
type process struct {
	cmd    *exec.Cmd
	port   string
	client *http.Client
}

func freePort() (string, error) {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		return "", err
	}
	return strconv.Itoa(listener.Addr().(*net.TCPAddr).Port), listener.Close()
}

// settings admit loopback, and lift the limit on one site since a few addresses play every site.
func settings() []string {
	return append(os.Environ(), "VALET_ALLOW_CIDR=127.0.0.0/8", "VALET_SITE_RATE=0")
}

func serve(cmd *exec.Cmd) (*process, error) {
	port, err := freePort()
	if err != nil {
		return nil, err
	}
	cmd.Env = append(append(settings(), cmd.Env...), "PORT="+port)
	return start(port, cmd)
}

func (b *bench) worker() (*process, error) {
	return serve(command(filepath.Join(b.dir, "benchworker")))
}

func start(port string, cmd *exec.Cmd) (*process, error) {
	if err := cmd.Start(); err != nil {
		return nil, err
	}
	p := &process{cmd: cmd, port: port, client: &http.Client{Transport: &http.Transport{MaxIdleConnsPerHost: 1000}}}
	for deadline := time.Now().Add(time.Minute); time.Now().Before(deadline); time.Sleep(20 * time.Millisecond) {
		if conn, err := net.Dial("tcp", "127.0.0.1:"+port); err == nil {
			return p, conn.Close()
		}
	}
	p.stop()
	return nil, fmt.Errorf("%s did not listen", cmd)
}

func (p *process) stop() {
	_ = p.cmd.Process.Kill()
	_ = p.cmd.Wait() // it was killed
}

func (p *process) proc(name string) string {
	return fmt.Sprintf("/proc/%d/%s", p.cmd.Process.Pid, name)
}

// cpu returns the time that the process's threads have run, in user and kernel mode.
func (p *process) cpu() (total time.Duration) {
	threads, _ := filepath.Glob(p.proc("task/*/schedstat"))
	for _, thread := range threads {
		var ran time.Duration
		stat, _ := os.ReadFile(thread)
		_, _ = fmt.Sscan(string(stat), &ran) // a thread that has just ended adds nothing
		total += ran
	}
	return total
}

// peakMiB returns the most memory that the process has had resident.
func (p *process) peakMiB() (kib int) {
	status, _ := os.ReadFile(p.proc("status"))
	_, rest, _ := strings.Cut(string(status), "VmHWM:")
	_, _ = fmt.Sscan(rest, &kib)
	return kib >> 10
}

func (p *process) get(path string) ([]byte, error) {
	resp, err := p.client.Get("http://127.0.0.1:" + p.port + path)
	if err != nil {
		return nil, err
	}
	defer resp.Body.Close()
	return io.ReadAll(resp.Body)
}

// stats is what a worker says of itself.
type stats struct{ OK, BystandersOK, Published, Heap, Goroutines int }

func (p *process) stats() (s stats, _ error) {
	data, err := p.get("/stats")
	if err != nil {
		return s, err
	}
	return s, json.Unmarshal(data, &s)
}

// allOK guards against measuring calls that failed early.
func (p *process) allOK(calls int) error {
	s, err := p.stats()
	if err == nil && s.OK != calls {
		err = fmt.Errorf("only %d of %d calls were ok", s.OK, calls)
	}
	return err
}

// post delivers one scrape call as Pub/Sub would, and returns the status.
func (p *process) post(account string, args shared.ScrapeArgs) (int, error) {
	id := rand.Text()
	encoded, _ := json.Marshal(args)
	data, _ := json.Marshal(fmt.Appendf(nil, `{"id":%q,"account":%q,"tool":"scrape","args":%s}`, id, account, encoded))
	envelope := fmt.Appendf(nil, `{"subscription":"bench","message":{"data":%s,"messageId":%q}}`, data, id)
	resp, err := p.client.Post(
		"http://127.0.0.1:"+p.port+"/?url="+url.QueryEscape(args.URL), "application/json", bytes.NewReader(envelope),
	)
	if err != nil {
		return 0, err
	}
	return resp.StatusCode, resp.Body.Close()
}

// load posts scrape calls, so many at a time, and returns the CPU that they took.
// A baseline reads the URL from the query and ignores the envelope.
func (p *process) load(calls, concurrency int, target func(i int) string) (time.Duration, error) {
	before := p.cpu()
	var posts errgroup.Group
	posts.SetLimit(concurrency)
	for i := range calls {
		posts.Go(func() error {
			status, err := p.post("bench", shared.ScrapeArgs{URL: target(i)})
			if err == nil && status != http.StatusNoContent {
				err = fmt.Errorf("%s answered %d for %s", p.cmd, status, target(i))
			}
			return err
		})
	}
	err := posts.Wait()
	return p.cpu() - before, err
}
