package lab

import (
	"errors"
	"slices"

	"github.com/ocp-repro/ocp-repro/framework/internal/lab/internal/proxy"
	"github.com/ocp-repro/ocp-repro/framework/internal/labinfo"
	"github.com/ocp-repro/ocp-repro/framework/verdict"
	"github.com/ocp-repro/ocp-repro/internal/socket"
)

// recorders has one for each instance of the component.
func (s *service) recorders(query labinfo.Query) (all []*proxy.Recorder) {
	for _, program := range s.programs(query) {
		if !slices.Contains(all, program.Recorder) {
			all = append(all, program.Recorder)
		}
	}
	return all
}

func (s *service) Requests(reading labinfo.Reading, read *labinfo.Read) error {
	read.Places = reading.Places
	for _, recorder := range s.recorders(reading.Query) {
		more, err := recorder.ReadRequests(read.Places)
		if err != nil {
			return err
		}
		read.Requests = append(read.Requests,
			slices.DeleteFunc(more, func(r labinfo.Request) bool { return r.At.Before(reading.Since) })...)
	}
	return nil
}

func (s *service) Story(query labinfo.Query, story *labinfo.Story) error {
	for _, recorder := range s.recorders(query) {
		told := recorder.Tell(s.ctx)
		story.Writes = append(story.Writes,
			slices.DeleteFunc(told.Writes, func(w labinfo.Write) bool { return w.At.Before(query.Since) })...)
		story.Objects, story.LeftOut = append(story.Objects, told.Objects...), append(story.LeftOut, told.LeftOut...)
	}
	return nil
}

// ownRecorder is that of a case on a bare hub.
func (s *service) ownRecorder() (*proxy.Recorder, error) {
	if borrowed := s.current(); borrowed != nil && borrowed.Recorder() != nil {
		return borrowed.Recorder(), nil
	}
	return nil, errNotBare
}

func (s *service) SetFault(fault verdict.Fault, number *int) error {
	recorder, err := s.ownRecorder()
	if err != nil {
		return err
	} else if fault.Kind == verdict.KillAfter && s.lender.Launcher.Held != "" {
		return errors.New("the lab cannot kill a program that you start: leave out --debug-component")
	}
	*number, err = recorder.Set(fault)
	return err
}

func (s *service) Release(number int, _ *socket.None) error {
	recorder, err := s.ownRecorder()
	if err == nil {
		recorder.Release(number)
	}
	return err
}

func (s *service) Faults(_ socket.None, faults *[]labinfo.Fault) error {
	recorder, err := s.ownRecorder()
	if err == nil {
		*faults = append(*faults, recorder.Faults()...)
	}
	return err
}
