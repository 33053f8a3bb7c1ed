package service

import (
	"errors"
	"fmt"
	"net"
	"runtime"
	"time"

	"github.com/loeve-fda/loeve/internal/access"
)

// The roles that a process can have in a cluster.
const (
	RoleBoth   = "both"
	RoleAPI    = "api"
	RoleWorker = "worker"
)

// Config holds a server's settings. Each is one of its flags, which docs/configuration.md explains.
type Config struct {
	Addr    string
	DataDir string

	NATSURL      string
	NATSReplicas int
	NATSCapacity int64
	Role         string

	Keys            []access.Key
	NoAuth          bool
	CORSOrigins     []string
	TLSCert, TLSKey string

	Workers       int
	MemoryLimit   int64 // 0 means the container's limit, or else the machine's memory
	MaxBody       int64
	JobTimeLimit  time.Duration
	QueueSize     int
	QueueShare    float64
	RateLimit     float64
	StorageQuota  int64
	Retention     time.Duration
	ClientTimeout time.Duration
	DrainTimeout  time.Duration
}

// Defaults returns the settings of a server that is started without flags, but for its DataDir.
func Defaults() Config {
	return Config{
		Addr: "127.0.0.1:8080", NATSReplicas: 3, NATSCapacity: 16 << 30, Role: RoleBoth, Workers: runtime.GOMAXPROCS(0), MaxBody: 1 << 30, JobTimeLimit: time.Hour,
		QueueSize: 1000, QueueShare: 0.5, ClientTimeout: 30 * time.Second, DrainTimeout: 20 * time.Second,
	}
}

func (c Config) check() error {
	host, _, err := net.SplitHostPort(c.Addr)
	if err != nil {
		return fmt.Errorf("--addr must be host:port: %w", err)
	}
	var faults []error
	require := func(ok bool, message string) {
		if !ok {
			faults = append(faults, errors.New(message))
		}
	}
	require(access.IsLoopback(host) || len(c.Keys) > 0 || c.NoAuth || c.Role == RoleWorker,
		"other machines can reach "+c.Addr+", so it needs API keys: give --keys-file or LOEVE_KEYS, or --no-auth to let everyone in")
	require(c.DataDir != "" || c.NATSURL != "", "there is no home folder to keep the data in: give --data-dir")
	require(len(c.Keys) == 0 || !c.NoAuth, "--no-auth and keys contradict each other: give one of them")
	require((c.TLSCert == "") == (c.TLSKey == ""), "--tls-cert and --tls-key go together")
	require(c.Role == RoleBoth || c.Role == RoleAPI || c.Role == RoleWorker, "--role must be both, api or worker")
	require(c.NATSReplicas >= 1 && c.NATSReplicas <= 5, "--nats-replicas must be from 1 to 5")
	require(c.Role == RoleBoth || c.NATSURL != "", "--role needs --nats-url, since a lone server must do everything itself")
	require(c.Workers > 0 && c.QueueSize > 0 && c.MaxBody > 0 && c.NATSCapacity > 0, "--workers, --queue-size, --max-body and --nats-capacity must be positive")
	require(c.JobTimeLimit > 0 && c.ClientTimeout > 0, "--job-time-limit and --client-timeout must be positive")
	require(c.QueueShare > 0 && c.QueueShare <= 1, "--queue-share must be above 0 and at most 1")
	require(c.RateLimit >= 0 && c.Retention >= 0 && c.DrainTimeout >= 0, "--rate-limit, --retention and --drain-timeout cannot be negative")
	require(c.MemoryLimit == 0 || c.MemoryLimit >= 128<<20, "--memory-limit must be at least 128MiB")
	return errors.Join(faults...)
}
