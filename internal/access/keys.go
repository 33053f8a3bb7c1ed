package access

import (
	"crypto/sha256"
	"fmt"
	"regexp"
	"strings"
)

// Key is an API key and the owner that it speaks for. Only its digest is kept.
type Key struct {
	Owner  string
	digest [sha256.Size]byte
}

const shortestSecret = 16

var keyPattern = regexp.MustCompile(`^([a-z0-9_-]{1,40}):([!-~]+)$`)

// ParseKeys reads entries of the form owner:secret, separated by commas or line ends. A line that
// starts with # is a comment. An owner may have several keys, which is how one is replaced.
// Errors never repeat a secret.
func ParseKeys(text string) ([]Key, error) {
	var keys []Key
	owners := map[[sha256.Size]byte]string{}
	for line := range strings.Lines(text) {
		if strings.HasPrefix(strings.TrimSpace(line), "#") {
			continue
		}
		for entry := range strings.SplitSeq(line, ",") {
			if entry = strings.TrimSpace(entry); entry == "" {
				continue
			}
			parts := keyPattern.FindStringSubmatch(entry)
			if parts == nil || len(parts[2]) < shortestSecret {
				return nil, fmt.Errorf("key %d must be owner:secret, the owner in lower-case letters, digits, _ and -, and the secret %d or more characters with no space",
					len(keys)+1, shortestSecret)
			}
			key := Key{Owner: parts[1], digest: sha256.Sum256([]byte(parts[2]))}
			if other, taken := owners[key.digest]; taken {
				return nil, fmt.Errorf("%s and %s have the same secret: give each key its own", other, key.Owner)
			}
			owners[key.digest], keys = key.Owner, append(keys, key)
		}
	}
	return keys, nil
}
