package jobs

import (
	"context"
	"maps"
	"slices"

	"github.com/loeve-fda/loeve/internal/engine"
	"github.com/loeve-fda/loeve/internal/fault"
	"github.com/loeve-fda/loeve/internal/result"
)

// plan finds the shapes of a job's inputs, has the analysis check them, and sets the estimate of
// memory. If it cannot yet, it returns the id of an unfinished job to wait for.
func (s *Service) plan(ctx context.Context, owner string, r *record) (waitFor string, err error) {
	r.Inputs = maps.Clone(r.Inputs)
	for _, role := range slices.Sorted(maps.Keys(r.Inputs)) {
		source := r.Inputs[role]
		if err := s.measure(ctx, owner, role, &source); err != nil {
			return "", err
		}
		if r.Inputs[role] = source; source.Shape == nil {
			waitFor = source.Job
		}
	}
	var model record
	if r.Model != "" {
		if model, err = s.modelOf(ctx, owner, &r.Job); err != nil {
			return "", err
		}
		if model.Status != Succeeded {
			waitFor = model.ID
		}
	}
	if waitFor != "" {
		return waitFor, nil
	}
	bytes, err := s.analyses[r.Analysis].Plan(engineRequest(&r.Job, &model.Job))
	if err != nil {
		return "", err
	}
	const paramCopies = 8 // as text in the record and its updates, and decoded
	bytes += paramCopies * float64(len(r.Params))
	r.Memory = max(1, int64(bytes))
	return "", s.Budget.Jobs.Fits(bytes, "this job", "use fewer rows or points, or ask for a smaller result")
}

func engineRequest(job, model *Job) engine.Request {
	request := engine.Request{Shapes: job.shapes(), Params: job.Params, Include: job.Include}
	if job.Model != "" {
		request.Fitted = model.shapes()
	}
	return request
}

// measure sets the shape of an input, unless it comes from a job that has not ended.
func (s *Service) measure(ctx context.Context, owner, role string, source *Source) error {
	at := fault.Child("#/inputs", role)
	if source.Shape != nil {
		return nil
	}
	if source.Dataset != "" {
		d, err := s.Dataset(ctx, owner, source.Dataset)
		source.Shape = &d.Shape
		return fault.Move(err, at+"/dataset")
	}
	parent, err := s.parent(ctx, owner, source.Job, at+"/job")
	if err != nil {
		return err
	}
	if err := result.Chainable(s.Spec.Analyses[parent.Analysis], source.Field); err != nil || parent.Status != Succeeded {
		return fault.Move(err, at+"/field")
	}
	claim, err := s.Budget.Transfers.ClaimSoon(ctx, 2*parent.ResultBytes)
	if err != nil {
		return err
	}
	defer claim.Release()
	data, err := s.chained(ctx, owner, parent, source.Field)
	if err == nil {
		source.Shape = new(data.Shape())
	}
	return fault.Move(err, at+"/field")
}

// parent returns a job that another reads, unless it has failed.
func (s *Service) parent(ctx context.Context, owner, id, pointer string) (record, error) {
	parent, err := s.getJob(ctx, jobKey(owner, id))
	switch parent.Status {
	case Failed:
		return parent, fault.At(pointer, "is the job %s, which failed: %s", id, parent.Error.Detail)
	case Canceled:
		return parent, fault.At(pointer, "is the job %s, which was canceled: submit it again", id)
	}
	return parent, fault.Move(err, pointer)
}

// modelOf returns the job whose fit this one applies.
func (s *Service) modelOf(ctx context.Context, owner string, job *Job) (record, error) {
	if !s.analyses[job.Analysis].Reusable {
		return record{}, fault.At("#/model", "is given, but %s fits nothing that can be applied again: leave it out", job.Analysis)
	}
	model, err := s.parent(ctx, owner, job.Model, "#/model")
	switch {
	case err != nil:
	case model.Analysis != job.Analysis:
		err = fault.At("#/model", "is a job of %s, but this request is for %s: a model applies to its own analysis", model.Analysis, job.Analysis)
	case model.Model != "":
		err = fault.At("#/model", "is a job that applied a model: give the one that fitted it, %s", model.Model)
	}
	return model, err
}
