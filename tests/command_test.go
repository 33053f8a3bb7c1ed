package tests

import (
	"bytes"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/loeve-fda/loeve/internal/store/cluster/natstest"
)

func loeve(stdin string, args ...string) *exec.Cmd {
	command := exec.Command(filepath.Join(binaries, "loeve"), args...)
	command.Stdin, command.Env = strings.NewReader(stdin), append(os.Environ(), "LOEVE_SERVER=", "LOEVE_KEY="+redKey)
	return command
}

// exits runs a command, and returns all that it printed.
func exits(t *testing.T, status int, command *exec.Cmd, words ...string) string {
	t.Helper()
	out, _ := command.CombinedOutput()
	if got := command.ProcessState.ExitCode(); got != status {
		t.Fatalf("%v exited with %d, want %d:\n%s", command.Args[1:], got, status, out)
	}
	for _, word := range words {
		if !bytes.Contains(out, []byte(word)) {
			t.Errorf("%v did not print %q:\n%s", command.Args[1:], word, out)
		}
	}
	return string(out)
}

func TestTheCommandWorksAlone(t *testing.T) {
	out, scratch := t.TempDir(), t.TempDir()
	command := loeve("", "run", "fpca", "../samples/growth.csv", "--labels", "sex", "--components", "3", "--out", out)
	command.Env = append(command.Env, "TMPDIR="+scratch)
	exits(t, 0, command, "eigenvalues", "562.755")
	scores, _ := os.ReadFile(filepath.Join(out, "scores.csv"))
	plots, _ := filepath.Glob(filepath.Join(out, "*.svg"))
	if left, _ := os.ReadDir(scratch); !bytes.Contains(scores, []byte("\nboy01,")) || len(plots) == 0 || len(left) > 0 {
		t.Errorf("scores: %.60q; plots: %v; left behind: %v", scores, plots, left)
	}
	exits(t, 0, loeve(wideCSV, "run", "describe", "-", "--fields", "mean"), `{"mean":[1,2,4.6666`)
}

func TestABacktestOfOneLeadPrintsEachScoreOnce(t *testing.T) {
	for horizon, want := range map[string]int{"1": 1, "2": 2} {
		command := loeve("", "run", "backtest", "../samples/passengers.csv", "--forecaster", `{"analysis": "naive"}`, "--horizon", horizon)
		if printed := exits(t, 0, command, "overall.rmse"); strings.Count(printed, "rmse") != want {
			t.Errorf("at horizon %s:\n%s", horizon, printed)
		}
	}
}

func TestTheCommandSaysWhatIsWrong(t *testing.T) {
	exits(t, 2, loeve("", "run", "fcpa"), `"fpca"`)
	exits(t, 2, loeve("", "run", "fpca", "absent.csv"), "absent.csv")
	exits(t, 2, loeve(wideCSV, "run", "fpca", "-", "--componets", "1"), `"--components"`)
	exits(t, 2, loeve(wideCSV, "run", "fpca", "-", "--variance-explained", "2"), "--variance-explained: is 2")
	exits(t, 2, loeve("age,1,2,3\n5,1,2,3\n6,2,2,1\n", "run", "fpca", "-"), "--layout:")
	exits(t, 1, loeve("id,0,1,2\na,2,4,3\nb,2,4,3\n", "run", "fpca", "-"), "--x:")
	exits(t, 3, loeve("", "jobs", "--server", fmt.Sprint("127.0.0.1:", natstest.FreePort(t))))
}

func TestEveryAnalysisHasHelp(t *testing.T) {
	for _, line := range regexp.MustCompile(`(?m)^  (\w+) `).FindAllStringSubmatch(exits(t, 0, loeve("", "analyses"), "fpca"), -1) {
		exits(t, 0, loeve("", "help", line[1]), "loeve run "+line[1], "--out")
	}
}

func TestEscapesInNamesDoNotReachTheTerminal(t *testing.T) {
	const name = "a\x1b[2J\u009b31mb"
	s := start(t, "--keys", twoTeams)
	printed := exits(t, 0, loeve(name+"\n1\n3\n2\n5\n4\n", "run", "acf", "-"), `a\x1b[2J`) +
		exits(t, 0, loeve(wideCSV, "datasets", "add", "-", "--name", name, "--server", s.url)) +
		exits(t, 0, loeve("", "datasets", "--server", s.url), `\u009b31mb`)
	if strings.ContainsAny(printed, "\x1b\u009b") {
		t.Errorf("printed %q", printed)
	}
}

func TestTheCommandManagesAServer(t *testing.T) {
	s := start(t, "--keys", twoTeams)
	red := s.as(redKey)
	on := func(args ...string) *exec.Cmd { return loeve("", append(args, "--server", s.url)...) }
	data := red.upload(flat)
	exits(t, 0, on("datasets", "get", data), "2,2,2,2")
	exits(t, 0, on("run", "fpca", data), "job_")
	id := red.get("/v1/jobs").text("jobs.0.id")
	exits(t, 0, on("run", "describe", id+":fitted", "--csv", "count"), "24,3")
	exits(t, 0, on("jobs", "list", "--analysis", "fpca"), id)
	exits(t, 0, on("jobs", "result", id, "--json"), `"eigenvalues":[2`)
	exits(t, 0, on("jobs", "delete", id))
	exits(t, 2, on("jobs", "show", id), "no job")

	slow := on("run", "particle_filter", red.upload(endless["inputs"].(object)["x"]), "--model", "poisson", "--persistence", "0.9", "--state-sd", "1")
	if err := slow.Start(); err != nil {
		t.Fatal(err)
	}
	eventually(t, "the job has got on", func() bool {
		progress, _ := red.get("/v1/jobs?status=running").at("jobs.0.progress").(float64)
		return progress > 0
	})
	slow.Process.Signal(os.Interrupt)
	if slow.Wait(); slow.ProcessState.ExitCode() != 130 {
		t.Errorf("after Ctrl-C: %v", slow.ProcessState)
	}
	red.get("/v1/jobs").has("jobs.0.status", "canceled")
}
