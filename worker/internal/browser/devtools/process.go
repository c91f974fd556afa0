package devtools

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"strings"
	"sync"
	"syscall"
	"time"

	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/systeminfo"
	"github.com/chromedp/cdproto/target"
)

// Process is a running Chromium, with its child processes. Chromium exits when
// its pipe closes, so it cannot outlive this program, however that ends.
type Process struct {
	conn   *conn
	cmd    *exec.Cmd
	events *os.File
	stderr tail
	exit   error
}

// Start starts Chromium. Nothing is read from it until Serve is called.
func Start(path string, args, env []string) (*Process, error) {
	theirCommands, commands, err := os.Pipe()
	if err != nil {
		return nil, err
	}
	defer theirCommands.Close()
	events, theirEvents, err := os.Pipe()
	if err != nil {
		commands.Close()
		return nil, err
	}
	defer theirEvents.Close()
	p := &Process{
		conn:   &conn{commands: commands, done: make(chan struct{}), waiting: map[int32]chan message{}},
		cmd:    exec.Command(path, append([]string{"--remote-debugging-pipe"}, args...)...),
		events: events,
	}
	p.cmd.Env, p.cmd.Stderr, p.cmd.WaitDelay = env, &p.stderr, 2*time.Second
	p.cmd.ExtraFiles = []*os.File{theirCommands, theirEvents}
	p.cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	if err := p.cmd.Start(); err != nil {
		commands.Close()
		events.Close()
		return nil, err
	}
	return p, nil
}

// Serve passes each event to handle, which must not wait for the browser. An
// event is handled before any reply that followed it is seen. Serve returns
// when every process has gone.
func (p *Process) Serve(handle func(Event)) {
	p.conn.read(p.events, handle)
	// The group's id cannot pass to another until Wait has reaped its leader.
	_ = syscall.Kill(-p.cmd.Process.Pid, syscall.SIGKILL)
	p.conn.commands.Close()
	p.events.Close()
	p.exit = p.cmd.Wait()
	close(p.conn.done)
}

// Stop kills the browser and waits for it. It has nothing on disk to save.
func (p *Process) Stop() {
	p.events.Close()
	<-p.conn.done
}

// Exit is nil while the browser runs, and then says how it ended.
func (p *Process) Exit() error {
	select {
	case <-p.conn.done:
		//nolint:errorlint // exit may be nil
		return fmt.Errorf("%w (%v); its last words: %q", ErrGone, p.exit, p.stderr.String())
	default:
		return nil
	}
}

// Session returns the session with that id.
func (p *Process) Session(id target.SessionID) Session { return Session{id, p.conn} }

// Part is one of the browser's processes.
type Part struct {
	PID int
	// Renderer is true of a process that lives only as long as its page.
	Renderer bool
	// Network is true of the process that makes every page's requests.
	Network bool
	// Bytes is its resident memory apart from mapped files. Without /proc it is 0.
	Bytes int64
}

// Parts lists the browser's processes.
func (p *Process) Parts(ctx context.Context) ([]Part, error) {
	info, err := Call(ctx, p.Session(""), systeminfo.GetProcessInfo, cdp.Empty{})
	var parts []Part
	for _, process := range info.ProcessInfo {
		parts = append(parts, Part{
			PID: int(process.ID), Bytes: resident(process.ID),
			Renderer: process.Type == "renderer", Network: process.Type == "network.mojom.NetworkService",
		})
	}
	return parts, err
}

// Kill ends one of the browser's processes.
func (p *Process) Kill(part Part) {
	if group, err := syscall.Getpgid(part.PID); err == nil && group == p.cmd.Process.Pid {
		_ = syscall.Kill(part.PID, syscall.SIGKILL)
	}
}

func resident(pid int64) (bytes int64) {
	status, _ := os.ReadFile(fmt.Sprintf("/proc/%d/status", pid))
	for _, field := range []string{"RssAnon:", "RssShmem:"} {
		var kib int64
		_, value, _ := strings.Cut(string(status), field)
		_, _ = fmt.Sscan(value, &kib)
		bytes += kib << 10
	}
	return bytes
}

// tail keeps the end of what is written to it.
type tail struct {
	mu   sync.Mutex
	text []byte
}

func (t *tail) Write(p []byte) (int, error) {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.text = append(t.text, p...)
	t.text = t.text[max(0, len(t.text)-2000):]
	return len(p), nil
}

func (t *tail) String() string {
	t.mu.Lock()
	defer t.mu.Unlock()
	return strings.TrimSpace(string(t.text))
}
