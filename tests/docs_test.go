package tests

import (
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
)

var (
	shellBlock = regexp.MustCompile("(?s)```sh\n(.*?)```")
	usesLoeve  = regexp.MustCompile(`(?m)^[^#\n]*(localhost|127\.0\.0\.1):8080|^loeve `)
	nothing    = regexp.MustCompile(`(?m)^null$|"status": ?"failed"`)
	link       = regexp.MustCompile(`\]\(([^):#]+)(#[^)]*)?\)`)
)

func pages(t *testing.T) map[string]string {
	texts := map[string]string{}
	paths := []string{"../README.md", "../CHANGELOG.md"}
	filepath.WalkDir("../docs", func(path string, _ fs.DirEntry, _ error) error {
		if filepath.Ext(path) == ".md" {
			paths = append(paths, path)
		}
		return nil
	})
	for _, path := range paths {
		text, err := os.ReadFile(path)
		if err != nil {
			t.Fatal(err)
		}
		texts[path] = string(text)
	}
	return texts
}

// Each page's shell blocks that talk to Loeve run as one script, in a folder that looks like the repository.
func TestTheExamplesInTheDocsRun(t *testing.T) {
	for _, tool := range []string{"bash", "curl", "jq"} {
		if _, err := exec.LookPath(tool); err != nil {
			t.Skipf("the examples need %s", tool)
		}
	}
	s := start(t)
	address := strings.NewReplacer("localhost:8080", s.url[len("http://"):], "127.0.0.1:8080", s.url[len("http://"):])
	for path, text := range pages(t) {
		var script string
		for _, block := range shellBlock.FindAllStringSubmatch(text, -1) {
			if usesLoeve.MatchString(block[1]) {
				script += address.Replace(block[1])
			}
		}
		if script == "" {
			continue
		}
		t.Run(path[len("../"):], func(t *testing.T) {
			command := exec.Command("bash", "-euc", script)
			command.Dir, command.Env = t.TempDir(), append(os.Environ(), "PATH="+binaries+":"+os.Getenv("PATH"), "no_proxy=127.0.0.1", "LOEVE_SERVER=")
			for _, folder := range []string{"tests", "samples"} {
				target, _ := filepath.Abs("../" + folder)
				os.Symlink(target, filepath.Join(command.Dir, folder))
			}
			before := len(s.logged())
			out, err := command.CombinedOutput()
			s.in(t).get("/v1/jobs?status=failed").has("jobs", "[]")
			refused := regexp.MustCompile(`"status":[45]\d\d.*`).FindAllString(s.logged()[before:], -1)
			if err != nil || nothing.Match(out) || len(refused) != strings.Count(script, "# refused") {
				t.Errorf("error: %v; refusals: %v; output:\n%.3000s", err, refused, out)
			}
		})
	}
}

func TestTheClientsInTheDocsRun(t *testing.T) {
	s, page := start(t), pages(t)["../docs/clients.md"]
	for language, c := range map[string]struct {
		file       string
		probe, run []string
	}{
		"go":     {"main.go", []string{"go", "version"}, []string{"go", "run"}},
		"python": {"main.py", []string{"python3", "-c", "import requests"}, []string{"python3"}},
		"r":      {"main.R", []string{"Rscript", "-e", "library(httr2); library(jsonlite)"}, []string{"Rscript"}},
	} {
		t.Run(language, func(t *testing.T) {
			if exec.Command(c.probe[0], c.probe[1:]...).Run() != nil {
				t.Skipf("this needs %q to work", c.probe)
			}
			program := regexp.MustCompile("(?s)```" + language + "\n(.*?)```").FindStringSubmatch(page)[1]
			path := filepath.Join(t.TempDir(), c.file)
			os.WriteFile(path, []byte(strings.ReplaceAll(program, "http://localhost:8080", s.url)), 0o600)
			command := exec.Command(c.run[0], append(c.run[1:], path)...)
			command.Dir, command.Env = "..", append(os.Environ(), "no_proxy=127.0.0.1")
			if out, err := command.CombinedOutput(); err != nil || !strings.Contains(string(out), "562.75") {
				t.Errorf("%v:\n%s", err, out)
			}
		})
	}
}

func TestLinksInTheDocsLeadSomewhere(t *testing.T) {
	for path, text := range pages(t) {
		for _, target := range link.FindAllStringSubmatch(regexp.MustCompile("(?s)```.*?```|`[^`]*`").ReplaceAllString(text, ""), -1) {
			if _, err := os.Stat(filepath.Join(filepath.Dir(path), target[1])); err != nil {
				t.Errorf("%s: %v", path, err)
			}
		}
	}
}
