package main

import (
	"cmp"
	"errors"
	"flag"
	"fmt"
	"io"
	"log/slog"
	"os"
	"path/filepath"
	"runtime"
	"strings"

	"github.com/dustin/go-humanize"

	"github.com/loeve-fda/loeve/internal/access"
	"github.com/loeve-fda/loeve/internal/service"
)

type settings struct {
	service.Config
	keys, keysFile string
	origins        string
	logLevel       slog.Level
	logFormat      string
	showVersion    bool
}

func (s *settings) flags() *flag.FlagSet {
	f := flag.NewFlagSet("server", flag.ContinueOnError)
	f.StringVar(&s.Addr, "addr", s.Addr, "where to listen, as `host:port`")
	f.StringVar(&s.DataDir, "data-dir", stateDir(), "the `folder` that holds datasets, jobs and results")
	f.StringVar(&s.NATSURL, "nats-url", "", "keep everything in the NATS JetStream cluster at these `URLs`, instead of --data-dir")
	f.IntVar(&s.NATSReplicas, "nats-replicas", s.NATSReplicas, "how many NATS servers hold each stream, when it is first created")
	f.Var((*size)(&s.NATSCapacity), "nats-capacity", "the `size` of all data and results in NATS, which must be below its servers' max_file_store")
	f.StringVar(&s.Role, "role", s.Role, "in a cluster: api, worker or both")

	f.StringVar(&s.keysFile, "keys-file", "", "a `file` of API keys, one owner:secret a line")
	f.StringVar(&s.keys, "keys", "", "API keys as `owner:secret,...`; set it as LOEVE_KEYS, since other users can see flags")
	f.BoolVar(&s.NoAuth, "no-auth", false, "let everyone in without a key, under any address and host name")
	f.StringVar(&s.origins, "cors-origins", "", "the `origins` of other sites whose pages may call the API, separated by commas")
	f.StringVar(&s.TLSCert, "tls-cert", "", "serve HTTPS with the certificate chain in this PEM `file`")
	f.StringVar(&s.TLSKey, "tls-key", "", "the PEM `file` of the certificate's private key")

	f.IntVar(&s.Workers, "workers", s.Workers, "how many jobs of one size class run at once")
	f.Var((*size)(&s.MemoryLimit), "memory-limit", "the `size` of memory to stay within (default: the container's limit, or the machine's memory)")
	f.Var((*size)(&s.MaxBody), "max-body", "the largest `size` of a request, once unpacked")
	f.DurationVar(&s.JobTimeLimit, "job-time-limit", s.JobTimeLimit, "how long one job may compute")
	f.IntVar(&s.QueueSize, "queue-size", s.QueueSize, "the most unfinished jobs")
	f.Float64Var(&s.QueueShare, "queue-share", s.QueueShare, "the `share` of the queue that one owner may fill, if there are several")
	f.Float64Var(&s.RateLimit, "rate-limit", 0, "the `requests` a second that each owner may make (default: no limit)")
	f.Var((*size)(&s.StorageQuota), "storage-quota", "the `size` that each owner may store (default: no limit)")
	f.DurationVar(&s.Retention, "retention", 0, "delete datasets and ended jobs after this long (default: never)")
	f.DurationVar(&s.ClientTimeout, "client-timeout", s.ClientTimeout, "how long a client may stall while it sends or receives")
	f.DurationVar(&s.DrainTimeout, "drain-timeout", s.DrainTimeout, "how long running jobs may go on after SIGTERM")

	f.TextVar(&s.logLevel, "log-level", slog.LevelInfo, "the least `level` logged: debug, info, warn or error")
	f.StringVar(&s.logFormat, "log-format", "text", "text or json")
	f.BoolVar(&s.showVersion, "version", false, "print the version and exit")
	return f
}

func variableOf(flagName string) string {
	return "LOEVE_" + strings.ToUpper(strings.ReplaceAll(flagName, "-", "_"))
}

// parseSettings reads the environment, then the flags, which win.
func parseSettings(args []string, getenv func(string) string) (s settings, err error) {
	s.Config = service.Defaults()
	flags := s.flags()
	flags.VisitAll(func(f *flag.Flag) {
		// LOEVE_VERSION is too likely to mean something else.
		if value := getenv(variableOf(f.Name)); value != "" && f.Name != "version" && f.Value.Set(value) != nil {
			err = errors.Join(err, fmt.Errorf("%s is %q, which --%s does not take: see --help", variableOf(f.Name), value, f.Name))
		}
	})
	flags.SetOutput(io.Discard)
	switch parseErr := flags.Parse(args); {
	case errors.Is(parseErr, flag.ErrHelp):
		fmt.Println("Runs the Loeve service. Every flag is also an environment variable: --data-dir is LOEVE_DATA_DIR.")
		flags.SetOutput(os.Stdout)
		flags.PrintDefaults()
		return s, parseErr
	case parseErr != nil:
		return s, fmt.Errorf("%w: see --help", parseErr)
	case flags.NArg() > 0:
		return s, fmt.Errorf("%q is not a flag: see --help", flags.Arg(0))
	case s.logFormat != "text" && s.logFormat != "json":
		return s, errors.New("--log-format must be text or json")
	}
	s.CORSOrigins = strings.Fields(strings.ReplaceAll(s.origins, ",", " "))
	return s, errors.Join(err, s.loadKeys())
}

func (s *settings) loadKeys() (err error) {
	var file []byte
	if s.keysFile != "" {
		if file, err = os.ReadFile(s.keysFile); err != nil {
			return fmt.Errorf("--keys-file: %w", err)
		}
	}
	s.Keys, err = access.ParseKeys(string(file) + "\n" + s.keys)
	if err == nil && len(s.Keys) == 0 && s.keysFile+s.keys != "" {
		return errors.New("keys are asked for, but none is listed: write one owner:secret a line")
	}
	return err
}

// stateDir returns the user's folder for what programs keep between runs, or nothing if there is no user.
func stateDir() string {
	dir, err := os.UserConfigDir()
	if runtime.GOOS != "darwin" && runtime.GOOS != "windows" {
		dir, err = os.UserHomeDir()
		dir = cmp.Or(os.Getenv("XDG_STATE_HOME"), filepath.Join(dir, ".local", "state"))
	}
	if err != nil {
		return ""
	}
	return filepath.Join(dir, "loeve")
}

// size is a flag such as 512MiB or 2GB.
type size int64

func (s *size) String() string { return strings.ReplaceAll(humanize.IBytes(uint64(*s)), " ", "") }

func (s *size) Set(text string) error {
	bytes, err := humanize.ParseBytes(text)
	*s = size(min(bytes, 1<<62))
	return err
}
