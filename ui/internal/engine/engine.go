// Package engine answers the page's requests. It is the half of the playground
// that links the compiler, and runs in a Web Worker.
package engine

import (
	"encoding/json"
	"errors"
	"fmt"
	"reflect"
	"slices"

	"nirlab/lab"
	"nirlab/lab/experiment"
	"nirlab/ui/internal/protocol"
)

// Engine answers requests, one at a time. Its zero value is ready.
type Engine struct {
	// last holds both sides of the last experiment. Most requests are about it,
	// and an edit to one side's switches or rules leaves the other as it was.
	last   [2]traced
	base   listedBase
	memory protocol.Memory
}

// job is all that decides one side's outcome.
type job struct {
	source   experiment.Source
	platform string
	config   experiment.Config
}

// equal compares every field, so that none that a configuration gains can be overlooked.
func (j job) equal(other job) bool { return reflect.DeepEqual(j, other) }

type traced struct {
	job
	compiler *lab.Compiler
	*lab.Trace
}

// Answer returns the reply to a request. Whatever goes wrong is said in the reply.
func (e *Engine) Answer(message string) (encoded string) {
	defer func() {
		if fault := recover(); fault != nil {
			*e = Engine{memory: e.memory}
			reply := protocol.Reply{Error: fmt.Sprintf("nirlab has a bug, which this input brings out: %v.", fault)}
			encoded = reply.Encode()
		}
	}()
	reply, err := e.answer(message)
	if err != nil {
		reply = &protocol.Reply{Error: err.Error()}
	}
	if fault, found := errors.AsType[experiment.Diagnostic](err); found && fault.File == experiment.InBase {
		reply.Error = "The base cannot run. " + placed(fault) + "."
	}
	if fault, found := errors.AsType[protocol.PipelineFault](err); found {
		reply.Error = fmt.Sprintf("The order of the passes %s cannot run. Line %d: %s.",
			fault.Side, fault.Line, fault.Text)
		reply.Fault = &fault
	}
	return reply.Encode()
}

func placed(fault experiment.Diagnostic) string {
	if fault.Line == 0 {
		return fault.Text
	}
	return fmt.Sprintf("Line %d: %s", fault.Line, fault.Text)
}

func (e *Engine) answer(message string) (*protocol.Reply, error) {
	var request protocol.Request
	if err := json.Unmarshal([]byte(message), &request); err != nil {
		return nil, err
	}
	e.memory.Restore(&request.Experiment, request.Repeats)
	if request.Kind == protocol.Catalogue {
		return &protocol.Reply{Catalogue: new(lab.Catalogue())}, nil
	}
	if len(request.Experiment.Sources) != 1 {
		return nil, errors.New("a request is about one source")
	}
	var jobs [2]job
	for _, side := range protocol.Sides {
		jobs[side] = job{request.Experiment.Sources[0], request.Experiment.Platform, *side.Of(&request.Experiment)}
	}
	switch request.Kind {
	case protocol.Figures:
		return figures(jobs)
	case protocol.CountBase:
		return e.countBase(jobs[request.New.Side])
	}
	if err := e.trace(jobs); err != nil {
		return nil, err
	}
	switch request.Kind {
	case protocol.Run:
		return e.run(), nil
	case protocol.Listing:
		return e.listing(request.Query)
	case protocol.Text:
		return e.text(request.New), nil
	case protocol.Parting:
		return e.parting(request.New)
	case protocol.Profile:
		return e.profiles(request.New), nil
	case protocol.Check:
		return check(e.last[request.New.Side].compiler, request.First), nil
	case protocol.BaseRules:
		return e.baseRules(e.last[request.New.Side], request.Search)
	case protocol.Verify:
		return e.verify(), nil
	case protocol.Draw:
		return e.draw(uniformsIn(request.Uniforms))
	case protocol.Uniforms:
		return &protocol.Reply{Uniforms: e.last[protocol.After].Uniforms(uniformsIn(request.Uniforms))}, nil
	case protocol.Story:
		place := request.New
		return &protocol.Reply{Story: e.last[place.Side].Story(place.Stage, request.Value, place.Step)}, nil
	}
	return nil, fmt.Errorf("there is no query %q", request.Kind)
}

// trace makes e.last the traces of two jobs, and runs only those that are new.
func (e *Engine) trace(jobs [2]job) error {
	// An outdated trace goes first, to leave its memory to the compile of its successor.
	isOutdated := func(t traced) bool { return !slices.ContainsFunc(jobs[:], t.equal) }
	known := slices.DeleteFunc(slices.Clone(e.last[:]), isOutdated)
	compilers := [2]*lab.Compiler{e.compilerFor(jobs[protocol.Before]), e.compilerFor(jobs[protocol.After])}
	e.last = [2]traced{}
	for side, job := range jobs {
		i := slices.IndexFunc(known, func(t traced) bool { return t.Trace != nil && t.equal(job) })
		if i < 0 {
			compiler, err := prepared(compilers[side], job, protocol.Side(side))
			if err != nil {
				return err
			}
			i = len(known)
			known = append(known, traced{job, compiler, compiler.Trace(job.source)})
		}
		e.last[side] = known[i]
	}
	return nil
}

// compilerFor returns the one of a job that differs only in its source, or nil. It has run the files of rules already.
func (e *Engine) compilerFor(wanted job) *lab.Compiler {
	for _, t := range e.last {
		wanted.source = t.source
		if t.equal(wanted) {
			return t.compiler
		}
	}
	return nil
}

// prepared makes a compiler for a job, unless there is one.
func prepared(compiler *lab.Compiler, job job, side protocol.Side) (*lab.Compiler, error) {
	if compiler != nil {
		return compiler, nil
	}
	compiler, err := lab.NewCompiler(job.platform, job.config)
	if fault, hasPlace := errors.AsType[experiment.Diagnostic](err); hasPlace && fault.File != experiment.InBase {
		return nil, protocol.PipelineFault{Side: side, Diagnostic: fault}
	}
	if err != nil {
		return nil, err
	}
	compiler.Validate = true
	return compiler, nil
}

func (e *Engine) run() *protocol.Reply {
	before, after := e.last[protocol.Before], e.last[protocol.After]
	sides := lab.Comparison{Before: before.compiler, After: after.compiler}
	return &protocol.Reply{
		Outcomes: [2]experiment.Outcome{before.Outcome, after.Outcome},
		Results:  sides.Results(before.Statistics(), after.Statistics()),
	}
}

// check takes a few rules at a time. A whole file can add thousands, and an edit must not wait for them.
func check(compiler *lab.Compiler, first int) *protocol.Reply {
	const batch = 2
	end := min(compiler.RuleCount(), first+batch)
	reply := &protocol.Reply{Unchecked: compiler.RuleCount() - end}
	for i := first; i < end; i++ {
		reply.Checks = append(reply.Checks, compiler.CheckRule(i))
	}
	return reply
}

func figures(jobs [2]job) (*protocol.Reply, error) {
	reply := &protocol.Reply{}
	for side, job := range jobs {
		if side > 0 && job.equal(jobs[0]) {
			reply.Outcomes[side] = reply.Outcomes[0]
			break
		}
		compiler, err := lab.NewCompiler(job.platform, job.config)
		if err != nil {
			return nil, err
		}
		measured := compiler.Measure(job.source)
		reply.Outcomes[side] = experiment.Outcome{Diagnostics: measured.Diagnostics, Stages: measured.Stages}
	}
	return reply, nil
}

func (e *Engine) verify() *protocol.Reply {
	reply := &protocol.Reply{}
	for side, t := range e.last {
		if side > 0 && t.equal(e.last[0].job) {
			reply.Verifications[side] = reply.Verifications[0]
		} else {
			// The side before is checked as a whole, and the side after for what it alters.
			reply.Verifications[side] = t.compiler.Verify(t.source, lab.VerifyOptions{Base: e.last[0].compiler})
		}
	}
	return reply
}
