package main

import (
	"flag"
	"os"
	"strings"
	"testing"
	"time"
)

func TestFlagsWinOverTheEnvironment(t *testing.T) {
	environment := map[string]string{"LOEVE_MAX_BODY": "2MiB", "LOEVE_WORKERS": "7", "LOEVE_RETENTION": "48h", "LOEVE_KEYS": "red:0123456789abcdef"}
	s, err := parseSettings([]string{"--workers", "3"}, func(name string) string { return environment[name] })
	if err != nil || s.MaxBody != 2<<20 || s.Workers != 3 || s.Retention != 48*time.Hour || s.Keys[0].Owner != "red" {
		t.Errorf("got %+v: %v", s, err)
	}
	environment["LOEVE_QUEUE_SIZE"] = "many"
	if _, err := parseSettings(nil, func(name string) string { return environment[name] }); err == nil || !strings.Contains(err.Error(), "LOEVE_QUEUE_SIZE") {
		t.Errorf("error = %v", err)
	}
}

func TestEveryFlagIsInTheManual(t *testing.T) {
	manual, err := os.ReadFile("../../docs/configuration.md")
	if err != nil {
		t.Fatal(err)
	}
	new(settings).flags().VisitAll(func(f *flag.Flag) {
		if !strings.Contains(string(manual), "`--"+f.Name+"`") {
			t.Errorf("--%s is not in docs/configuration.md", f.Name)
		}
	})
}
