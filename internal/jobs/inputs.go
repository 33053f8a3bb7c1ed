package jobs

import (
	"context"
	"maps"

	"github.com/loeve-fda/loeve/internal/dataset"
	"github.com/loeve-fda/loeve/internal/engine"
	"github.com/loeve-fda/loeve/internal/fault"
	"github.com/loeve-fda/loeve/internal/result"
)

// load returns a planned job's request with its inputs and model. Inline holds those that are still in memory.
func (s *Service) load(ctx context.Context, owner string, job *Job, inline engine.Inputs) (request engine.Request, err error) {
	var model record
	if job.Model != "" {
		if model, err = s.modelOf(ctx, owner, job); err != nil {
			return request, err
		}
	}
	request = engineRequest(job, &model.Job)
	if job.Model != "" {
		if request.Model, err = s.readField(ctx, jobKey(owner, job.Model), modelField); err != nil {
			return request, fault.Move(err, "#/model")
		}
	}
	request.Inputs = engine.Inputs{}
	maps.Copy(request.Inputs, inline)
	for role := range job.Inputs {
		if inline[role] == nil {
			if request.Inputs[role], err = s.Input(ctx, owner, job, role); err != nil {
				return request, fault.Move(err, "#/inputs/"+role)
			}
		}
	}
	return request, nil
}

// Input returns one input of a planned job, or a NotFound fault if it has been deleted or was not
// kept. The caller has claimed the memory.
func (s *Service) Input(ctx context.Context, owner string, job *Job, role string) (*dataset.Dataset, error) {
	switch source := job.Inputs[role]; {
	case source.Dataset != "":
		d, err := s.Dataset(ctx, owner, source.Dataset)
		if err != nil {
			return nil, err
		}
		return s.Data(ctx, owner, d)
	case source.Job != "":
		parent, err := s.getJob(ctx, jobKey(owner, source.Job))
		if err != nil {
			return nil, err
		}
		return s.chained(ctx, owner, parent, source.Field)
	}
	fields, err := s.readField(ctx, jobKey(owner, job.ID), inputPrefix+role)
	if err == nil && fields == nil {
		err = fault.New(fault.NotFound, "#", "the input %s was not kept", role)
	}
	if err != nil {
		return nil, err
	}
	return datasetFrom(fields)
}

// chained returns a field of a job's result as a dataset.
func (s *Service) chained(ctx context.Context, owner string, parent record, field string) (*dataset.Dataset, error) {
	key, described := jobKey(owner, parent.ID), s.Spec.Analyses[parent.Analysis]
	return s.cache.load(cacheKey{key, field}, parent.ResultBytes, func() (*dataset.Dataset, error) {
		fields, err := s.Result(ctx, owner, parent.Job, result.Needs(described, field))
		if err != nil {
			return nil, err
		}
		return result.Dataset(described, fields, field)
	})
}
