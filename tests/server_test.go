package tests

import (
	"bufio"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"syscall"
	"testing"

	"github.com/loeve-fda/loeve/internal/store/cluster/natstest"
)

// binaries is the folder of the built commands.
var binaries string

// otherMain lets a file turn the test binary into a helper process.
var otherMain = func() {}

func TestMain(m *testing.M) {
	otherMain()
	var err error
	if binaries, err = os.MkdirTemp("", "loeve-tests"); err != nil {
		panic(err)
	}
	defer os.RemoveAll(binaries)
	if out, err := exec.Command("go", "build", "-o", binaries, "../cmd/...").CombinedOutput(); err != nil {
		panic(fmt.Sprintf("%v\n%s", err, out))
	}
	m.Run()
}

// server is a running process, and a client of it.
type server struct {
	client
	command *exec.Cmd
	ended   chan struct{}

	mu  sync.Mutex
	log strings.Builder
}

func serverCommand(flags ...string) *exec.Cmd {
	command := exec.Command(filepath.Join(binaries, "server"), append([]string{"--addr", "127.0.0.1:0", "--log-format", "json"}, flags...)...)
	for _, variable := range os.Environ() {
		if !strings.HasPrefix(variable, "LOEVE_") {
			command.Env = append(command.Env, variable)
		}
	}
	return command
}

// start runs a server, on an empty store unless the flags name one, until the test ends.
func start(t *testing.T, flags ...string) *server {
	t.Helper()
	return launch(t, serverCommand(append([]string{"--data-dir", t.TempDir()}, flags...)...))
}

func launch(t *testing.T, command *exec.Cmd) *server {
	t.Helper()
	s := &server{t: t, command: command, ended: make(chan struct{})}
	stderr, err := command.StderrPipe()
	if err == nil {
		err = command.Start()
	}
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(s.kill)
	url := make(chan string, 1)
	go func() {
		defer close(s.ended)
		for lines := bufio.NewScanner(stderr); lines.Scan(); {
			var line struct{ Msg, URL string }
			if json.Unmarshal(lines.Bytes(), &line) == nil && line.Msg == "listening" {
				url <- line.URL
			}
			s.mu.Lock()
			s.log.WriteString(lines.Text() + "\n")
			s.mu.Unlock()
		}
		command.Wait()
	}()
	select {
	case s.url = <-url:
	case <-s.ended:
		t.Fatalf("the server did not start:\n%s", s.logged())
	}
	return s
}

func (s *server) logged() string {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.log.String()
}

func (s *server) kill() {
	s.command.Process.Kill()
	<-s.ended
}

// terminate sends SIGTERM and waits for an orderly end.
func (s *server) terminate() {
	s.t.Helper()
	if err := s.command.Process.Signal(syscall.SIGTERM); err != nil {
		s.t.Skipf("no SIGTERM here: %v", err)
	}
	if <-s.ended; !s.command.ProcessState.Success() {
		s.t.Errorf("the server ended with %v:\n%s", s.command.ProcessState, s.logged())
	}
}

// onBothStores runs a test on a lone server, and then on a cluster of two API replicas and a
// worker. The test should write through one client and read through the other.
func onBothStores(t *testing.T, test func(t *testing.T, one, other client), flags ...string) {
	t.Run("local", func(t *testing.T) {
		s := start(t, flags...)
		test(t, s.client, s.client)
	})
	t.Run("cluster", func(t *testing.T) {
		flags := append([]string{"--nats-url", natstest.Start(t).URL, "--nats-capacity", "512MiB"}, flags...)
		role := func(name string) client {
			return start(t, append(flags[:len(flags):len(flags)], "--role", name)...).client
		}
		role("worker")
		test(t, role("api"), role("api"))
	})
}
