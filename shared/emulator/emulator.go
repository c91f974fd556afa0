// Package emulator runs Google's Pub/Sub and Firestore emulators on loopback,
// for valet dev and for tests.
package emulator

import (
	"context"
	"errors"
	"fmt"
	"net"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"time"
)

// ErrNotInstalled says that Java or an emulator was not found.
var ErrNotInstalled = errors.New("the Google Cloud emulators are not installed")

const howToInstall = `install Java 17 or later and the Google Cloud CLI (https://cloud.google.com/sdk/docs/install), then run
  gcloud components install pubsub-emulator cloud-firestore-emulator
or, where the CLI came from apt,
  apt-get install default-jre-headless google-cloud-cli-pubsub-emulator google-cloud-cli-firestore-emulator`

const startTimeout = 2 * time.Minute

// Emulator is one running emulator.
type Emulator struct {
	// Addr is the value for PUBSUB_EMULATOR_HOST or FIRESTORE_EMULATOR_HOST.
	Addr    string
	Process *os.Process
	exited  chan struct{}
}

// PubSub starts the Pub/Sub emulator and waits until it answers. Port 0 is any free one.
func PubSub(ctx context.Context, port int) (*Emulator, error) {
	return start(ctx, "pubsub-emulator/lib/cloud-pubsub-emulator-*-all.jar", port, func(jar string) []string {
		return []string{"-jar", jar}
	})
}

// Firestore starts the Firestore emulator and waits until it answers. Port 0 is any free one.
func Firestore(ctx context.Context, port int) (*Emulator, error) {
	return start(ctx, "cloud-firestore-emulator/cloud-firestore-emulator.jar", port, func(jar string) []string {
		return []string{
			"-Duser.language=en",
			"-cp",
			jar,
			"com.google.cloud.datastore.emulator.firestore.CloudFirestore",
			"start",
		}
	})
}

// start runs Java itself, because gcloud would probe the metadata server.
func start(ctx context.Context, jarPattern string, port int, args func(jar string) []string) (*Emulator, error) {
	java, jar, err := locate(jarPattern)
	if err != nil {
		return nil, err
	}
	probe, err := net.Listen("tcp", "127.0.0.1:"+strconv.Itoa(port))
	if err != nil {
		return nil, fmt.Errorf("%s cannot have its port: %w", filepath.Base(jar), err)
	}
	e := &Emulator{Addr: probe.Addr().String(), exited: make(chan struct{})}
	_ = probe.Close()
	host, portText, _ := net.SplitHostPort(e.Addr)
	// The first flags make Java start faster, stay small, and leave no file behind.
	line := append([]string{"-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC", "-XX:-UsePerfData"}, args(jar)...)
	cmd := exec.Command(java, append(line, "--host="+host, "--port="+portText)...)
	var output head
	cmd.Stdout, cmd.Stderr, cmd.SysProcAttr = &output, &output, detached()
	if err := cmd.Start(); err != nil {
		return nil, err
	}
	e.Process = cmd.Process
	go func() {
		_ = cmd.Wait() // its output says more than its status
		close(e.exited)
	}()
	if err := e.await(ctx); err != nil {
		e.Stop()
		return nil, fmt.Errorf("%s did not start: %w\n%s", filepath.Base(jar), err, output)
	}
	return e, nil
}

func locate(jarPattern string) (java, jar string, err error) {
	if java, err = exec.LookPath("java"); err != nil {
		return "", "", fmt.Errorf("%w (java is not on PATH): %s", ErrNotInstalled, howToInstall)
	}
	roots := []string{os.Getenv("CLOUDSDK_ROOT_DIR")}
	if gcloud, err := exec.LookPath("gcloud"); err == nil {
		gcloud, _ = filepath.EvalSymlinks(gcloud)
		roots = append(roots, filepath.Dir(filepath.Dir(gcloud)))
	}
	for _, root := range roots {
		if jars, _ := filepath.Glob(filepath.Join(root, "platform", jarPattern)); root != "" && len(jars) > 0 {
			return java, jars[len(jars)-1], nil
		}
	}
	return "", "", fmt.Errorf(
		"%w (%s is not beside gcloud or under CLOUDSDK_ROOT_DIR): %s",
		ErrNotInstalled, filepath.Base(jarPattern), howToInstall,
	)
}

func (e *Emulator) await(ctx context.Context) error {
	ctx, cancel := context.WithTimeout(ctx, startTimeout)
	defer cancel()
	req, err := http.NewRequestWithContext(ctx, http.MethodGet, "http://"+e.Addr, nil)
	if err != nil {
		return err
	}
	for direct := (&http.Transport{DisableKeepAlives: true}); ; {
		if resp, err := direct.RoundTrip(req); err == nil {
			return resp.Body.Close()
		}
		select {
		case <-time.After(100 * time.Millisecond):
		case <-e.exited:
			return errors.New("it exited")
		case <-ctx.Done():
			return ctx.Err()
		}
	}
}

// Exited is closed when the emulator has ended.
func (e *Emulator) Exited() <-chan struct{} { return e.exited }

// Stop ends the emulator, and with it all its data.
func (e *Emulator) Stop() {
	_ = e.Process.Kill() // it may have ended already
	<-e.exited
}

// head keeps the start of a program's output.
type head []byte

func (h *head) Write(p []byte) (int, error) {
	*h = append(*h, p[:min(len(p), 4096-len(*h))]...)
	return len(p), nil
}
