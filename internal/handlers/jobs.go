package handlers

import (
	"context"
	"encoding/json"
	"errors"
	"io"
	"net/http"
	"time"

	"github.com/loeve-fda/loeve/internal/fault"
	"github.com/loeve-fda/loeve/internal/format/wire"
	"github.com/loeve-fda/loeve/internal/jobs"
	"github.com/loeve-fda/loeve/internal/tree"
)

func (a *api) submitJob(c *call) error {
	prefer, err := c.preferences()
	if err != nil {
		return err
	}
	body, err := a.openBody(c)
	if err != nil {
		return err
	}
	defer body.claim.Release()
	request, err := a.readJob(c, body)
	if err != nil {
		return err
	}
	request.IdempotencyKey, request.Waits = c.request.Header.Get("Idempotency-Key"), prefer.wait > 0
	job, result, err := a.Jobs.Submit(c.ctx, c.owner, request)
	if err != nil {
		return err
	}
	if result == nil { // otherwise it stands for the result, until that is sent
		body.claim.Release()
	}
	c.Header().Set("Location", "/v1/jobs/"+job.ID)
	if request.Waits && !job.Status.Ended() {
		// The job is stored, so whatever goes wrong with the wait, the client must learn its id.
		if latest, err := a.wait(c, job.ID, prefer.wait); err == nil {
			job = latest
		}
	}
	status := http.StatusAccepted
	if request.Waits && job.Status.Ended() {
		status = http.StatusOK
	}
	return a.replyJob(c, status, job, result, prefer)
}

func (a *api) getJob(c *call) error {
	prefer, err := c.preferences()
	if err != nil {
		return err
	}
	job, err := a.wait(c, c.id(), prefer.wait)
	if err != nil {
		return err
	}
	return a.replyJob(c, http.StatusOK, job, nil, prefer)
}

func (a *api) wait(c *call, id string, longest time.Duration) (jobs.Job, error) {
	if longest == 0 {
		return a.Jobs.Job(c.ctx, c.owner, id)
	}
	waiting, cancel := a.untilDraining(c)
	defer cancel()
	defer time.AfterFunc(longest, cancel).Stop()
	return a.Jobs.Wait(c.ctx, c.owner, id, waiting.Done())
}

// untilDraining returns a context for waiting, which must not hold up a server that is stopping.
func (a *api) untilDraining(c *call) (context.Context, context.CancelFunc) {
	ctx, cancel := context.WithCancel(c.ctx)
	stop := context.AfterFunc(a.Draining, cancel)
	return ctx, func() { stop(); cancel() }
}

// replyJob answers with a job, and with its result if the client waited for that.
func (a *api) replyJob(c *call, status int, job jobs.Job, result tree.Object, prefer preferences) error {
	if job.Status != jobs.Succeeded || prefer.wait == 0 || prefer.minimal {
		return c.reply(status, job)
	}
	if result == nil {
		var release func()
		var err error
		result, release, err = a.loadResult(c, job, nil)
		if fault.Is(err, fault.Busy) { // a 429 would have the client submit it again
			return c.reply(status, job)
		}
		if err != nil {
			return err
		}
		defer release()
	}
	text, err := json.Marshal(job)
	if err != nil {
		return err
	}
	c.begin(status, "json")
	_, opened := c.Write(append(text[:len(text)-1], `,"result":`...))
	written := wire.Write(c.ctx, c, result)
	_, closed := io.WriteString(c, "}\n")
	return errors.Join(opened, written, closed)
}

func (a *api) listJobs(c *call) error {
	status, analysis := jobs.Status(c.query("status")), c.query("analysis")
	if analysis != "" {
		if _, err := a.Jobs.Spec.Analysis("#/query/analysis", analysis); err != nil {
			return err
		}
	}
	all := a.Jobs.Jobs(c.ctx, c.owner, c.query("cursor"), status != "" && !status.Ended())
	return replyPage(c, "jobs", all, func(job jobs.Job) string { return job.ID }, func(job jobs.Job) bool {
		return (status == "" || job.Status == status) && (analysis == "" || job.Analysis == analysis)
	})
}

func (a *api) cancelJob(c *call) error {
	job, err := a.Jobs.Cancel(c.ctx, c.owner, c.id())
	if err != nil {
		return err
	}
	return c.reply(http.StatusOK, job)
}

func (a *api) deleteJob(c *call) error { return c.noContent(a.Jobs.Delete(c.ctx, c.owner, c.id())) }
