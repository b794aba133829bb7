package opencl

import (
	"fmt"
	"io"
	"os"
	"strconv"
)

// The child does all its work here, and so on the main thread, whose stack is large enough for a compiler.
func init() {
	if !supported {
		return
	}
	pipe := os.Getenv(childVariable)
	if pipe == "" {
		return
	}
	_ = os.Unsetenv(childVariable) // the driver may be libclvalidate.so, which has this init too
	if err := serve(pipe); err != nil {
		fmt.Fprintf(os.Stderr, "%s is set, but no request can be served: %v\n", childVariable, err)
		os.Exit(2)
	}
	os.Exit(0)
}

// server is the child's state.
type server struct {
	request
	reply   reply
	replies *os.File
}

func serve(pipe string) error {
	descriptor, err := strconv.ParseUint(pipe, 10, 63)
	if err != nil {
		return err
	}
	s := &server{replies: os.NewFile(uintptr(descriptor), "replies")}
	if s.request, err = readRequest(os.Stdin); err != nil {
		return err
	}
	go func() {
		_, _ = io.Copy(io.Discard, os.Stdin)
		os.Exit(1)
	}()
	prepareChild(uintptr(descriptor))
	failure := s.work()
	s.reply.setError(failure)
	if err := s.enter(finished); err != nil || failure != nil || s.Job == nil {
		return err
	}
	for i := range s.Job.Args {
		if arg := &s.Job.Args[i]; arg.readsBack() {
			if err := writeFrames(s.replies, arg.contents()); err != nil {
				return err
			}
		}
	}
	return nil
}

func (s *server) enter(next stage) error {
	s.reply.Stage = next
	return writeJSON(s.replies, &s.reply)
}

// work releases nothing, since the process ends with it.
func (s *server) work() error {
	library, err := loadAPI()
	if err != nil {
		return err
	}
	devices, ids, err := library.devices()
	if err != nil || s.Job == nil {
		s.reply.Devices = devices
		return err
	}
	chosen, err := Choose(devices, s.Job.Device)
	if err != nil {
		return err
	}
	s.reply.Device, s.reply.MaxGroup = devices[chosen], devices[chosen].MaxWorkGroupSize
	if err := s.Job.checkDevice(&s.reply.Device); err != nil {
		return err
	}
	if err := s.enter(building); err != nil {
		return err
	}
	l := &launcher{api: library, job: s.Job, device: ids[chosen]}
	if err := l.build(); err != nil {
		return err
	}
	needs, err := l.kernelNeeds()
	if err != nil {
		return err
	}
	s.reply.MaxGroup = needs.maxGroup
	if s.Job.Local == [3]uint64{} {
		s.Job.Local = needs.requiredGroup
	}
	if err := s.Job.checkKernel(&s.reply.Device, needs); err != nil {
		return err
	}
	return s.run(l)
}

func (s *server) run(l *launcher) error {
	in := func(next stage) func() error { return func() error { return s.enter(next) } }
	launch := func() (err error) {
		s.reply.KernelTime, err = l.launch()
		flushStreams()
		return err
	}
	mark := func() error {
		flushStreams()
		_, err := os.Stdout.WriteString(s.Marker)
		return err
	}
	steps := []func() error{in(transferring), l.setArgs, l.upload}
	if s.Job.WarmUp {
		steps = append(steps, in(launching), launch, in(transferring), l.upload)
	}
	for _, step := range append(steps, mark, in(launching), launch, in(transferring), l.download) {
		if err := step(); err != nil {
			return err
		}
	}
	return nil
}
