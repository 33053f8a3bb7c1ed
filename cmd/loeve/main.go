// Command loeve runs Loeve's analyses from a terminal, alone or on a server. Run it with no
// arguments for its usage.
package main

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"os"
	"os/signal"
	"syscall"

	"github.com/spf13/pflag"

	"github.com/loeve-fda/loeve/client"
	"github.com/loeve-fda/loeve/internal/fault"
	"github.com/loeve-fda/loeve/internal/version"
)

const usage = `Functional data analysis and time series.

  loeve run ANALYSIS FILE [flags]   run an analysis: loeve run fpca growth.csv --components 3 --out results/
  loeve analyses                    list the analyses
  loeve help ANALYSIS               its inputs and parameters

On a server (--server URL or LOEVE_SERVER; a key in LOEVE_KEY):

  loeve datasets [list | add FILE | show ID | get ID | delete ID]
  loeve jobs [list | show ID | result ID | cancel ID | delete ID]

Every command takes --help. Exit status: 0 done, 1 the job failed, 2 the request was wrong,
3 the server cannot be reached or is busy, 130 interrupted.
`

// Exit statuses.
const (
	exitFailed      = 1
	exitWrong       = 2
	exitUnreachable = 3
	exitInterrupted = 130
)

func main() {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	context.AfterFunc(ctx, stop) // a second signal ends the process at once
	err := dispatch(ctx, os.Args[1:])
	switch {
	case err == nil || errors.Is(err, pflag.ErrHelp):
	case ctx.Err() != nil:
		fmt.Fprintln(os.Stderr, "loeve: interrupted")
		os.Exit(exitInterrupted)
	default:
		for _, line := range explain(err) {
			fmt.Fprintln(os.Stderr, "loeve:", printable(line))
		}
		os.Exit(exitStatus(err))
	}
}

func dispatch(ctx context.Context, args []string) error {
	if len(args) == 0 {
		args = []string{"help"}
	}
	switch command, rest := args[0], args[1:]; command {
	case "run":
		return run(ctx, rest)
	case "analyses":
		return listAnalyses()
	case "datasets":
		return manage(ctx, command, datasetActions, rest)
	case "jobs":
		return manage(ctx, command, jobActions, rest)
	case "version", "--version":
		fmt.Println(version.String())
	case "help", "--help", "-h":
		if len(rest) > 0 {
			return run(ctx, []string{rest[0], "--help"})
		}
		fmt.Print(usage)
	default:
		return fault.Unknown("", "command", command, []string{"run", "analyses", "datasets", "jobs", "help", "version"})
	}
	return nil
}

// wrong returns the error for a command line that cannot be meant.
func wrong(format string, args ...any) error { return fault.At("", format, args...) }

// jobFailed marks the error of a job that was accepted.
type jobFailed struct{ error }

func (e jobFailed) Unwrap() error { return e.error }

func exitStatus(err error) int {
	_, failed := errors.AsType[jobFailed](err)
	_, unreachable := errors.AsType[*url.Error](err)
	problem, refused := errors.AsType[*client.Problem](err)
	switch {
	case failed:
		return exitFailed
	case unreachable, refused && (problem.Status == http.StatusTooManyRequests || problem.Status == http.StatusServiceUnavailable):
		return exitUnreachable
	case fault.Explain(err) != nil, refused && problem.Status < http.StatusInternalServerError:
		return exitWrong
	}
	return exitFailed
}
