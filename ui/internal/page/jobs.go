package page

import (
	"fmt"
	"strconv"
	"time"

	"nirlab/ui/internal/protocol"
	"nirlab/ui/internal/state"
	"nirlab/ui/internal/view"
)

const (
	// typingPause is how long the keys must rest before a compile starts.
	typingPause = 120 * time.Millisecond
	// patience is how long a job runs before it counts as slow. A slow job is ended
	// once it is no longer the most urgent; a quick one is cheaper to let finish,
	// since a terminated worker goes on using its core for seconds.
	patience = 1500 * time.Millisecond
	// timeLimit is how long a job runs before it counts as hung.
	timeLimit = 2 * time.Minute
)

// The actions that concern jobs. The target of a timer is the number of its job or revision.
const (
	replied    = "reply"
	engineDied = "engine-died"
	noEngine   = "engine-missing"
	keysRested = "keys-rested"
	turnedSlow = "turned-slow"
	timedOut   = "timed-out"
)

// jobs feeds the engine the state's queries, one at a time.
type jobs struct {
	host  host
	state *state.State

	memory  protocol.Memory // of the worker
	running *state.Want
	started int // jobs so far, and so the number of the running one
	typed   int // the revision for which the typing timer was last set
}

// outdated reports whether an event is the timer of a job or a keystroke that has been overtaken, as most are.
func (j *jobs) outdated(action, target string) bool {
	switch action {
	case turnedSlow, timedOut:
		return j.running == nil || target != strconv.Itoa(j.started)
	case keysRested:
		return target != strconv.Itoa(j.typed)
	}
	return false
}

// handle takes an event, and reports whether it was about jobs.
func (j *jobs) handle(action, value string) bool {
	switch action {
	case replied:
		j.finish(protocol.DecodeReply(value))
	case engineDied:
		j.abandon("The compiler crashed: " + value + ".")
	case noEngine:
		j.abandon("The compiler could not be loaded: " + value + ".")
	case view.StopAction:
		j.abandon("Stopped.")
	case timedOut:
		j.abandon(fmt.Sprintf("The compiler gave no answer in %.0f seconds, and was stopped.", timeLimit.Seconds()))
	case turnedSlow:
		j.state.Slow = true
	case keysRested:
		j.state.Typing = false
	default:
		return false
	}
	return true
}

func (j *jobs) finish(reply *protocol.Reply) {
	if j.running != nil {
		j.state.Receive(*j.running, reply)
	}
	j.running = nil
	j.state.Slow = false
}

// abandon ends the worker. The reason stands as the running job's answer, so
// that the job is not tried again until something changes.
func (j *jobs) abandon(reason string) {
	j.stopEngine()
	j.finish(&protocol.Reply{Error: reason})
}

func (j *jobs) stopEngine() {
	j.host.StopEngine()
	j.memory = protocol.Memory{}
}

// advance starts the next job, if there is one and the engine is free.
func (j *jobs) advance() {
	s := j.state
	if s.Typing {
		if j.typed != s.Revision {
			j.typed = s.Revision
			j.host.After(typingPause, keysRested, strconv.Itoa(j.typed))
		}
		return
	}
	next, found := s.Next()
	if s.Slow && s.Catalogue != nil && next != *j.running {
		j.stopEngine()
		j.running = nil
		s.Slow = false
	}
	if j.running != nil || !found {
		return
	}
	j.running = &next
	j.started++
	request := protocol.Request{Query: next.Query, Experiment: s.ExperimentFor(next.Query)}
	request.Repeats = j.memory.Omit(&request.Experiment)
	j.host.Ask(protocol.JSON(request))
	j.host.After(patience, turnedSlow, strconv.Itoa(j.started))
	j.host.After(timeLimit, timedOut, strconv.Itoa(j.started))
}
