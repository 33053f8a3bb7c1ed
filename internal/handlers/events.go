package handlers

import (
	"bytes"
	"encoding/json"
	"fmt"
	"net/http"
)

// followJob streams a job as server-sent events until it ends.
func (a *api) followJob(c *call) error {
	waiting, cancel := a.untilDraining(c)
	defer cancel()
	var last []byte
	for job, err := range a.Jobs.Follow(c.ctx, c.owner, c.id(), waiting.Done()) {
		if err != nil && last != nil {
			return nil // the client reconnects, and is then told why
		}
		if err != nil {
			return err
		}
		text, err := json.Marshal(job)
		if err != nil {
			return err
		}
		c.Header().Set("Content-Type", "text/event-stream")
		c.Header().Set("X-Accel-Buffering", "no") // or nginx holds the events back
		if bytes.Equal(text, last) {
			_, err = fmt.Fprint(c, ":\n\n") // a comment, which keeps proxies from timing out
		} else {
			_, err = fmt.Fprintf(c, "data: %s\n\n", text)
		}
		if last = text; err != nil {
			return err
		}
		if err := http.NewResponseController(c.ResponseWriter).Flush(); err != nil {
			return err
		}
	}
	return nil
}
