// Package api is the entry points of OpenCL 3.0: it checks arguments, and hands the work to package core.
//
// Every parameter of the API is an integer or a pointer, so a call arrives as an index into the
// ICD dispatch table and some words. An entry point is a method of call, whose parameters say how
// to read them: an object's pointer stands for its handle, and a struct for one word a field. If the
// method has a result, the word after its parameters is errcode_ret.
//
// A check that fails panics with the error, and Enter turns any panic into a status.
package api

import (
	"errors"
	"fmt"
	"reflect"
	"runtime/debug"

	"github.com/clvalidate/clvalidate/icd/internal/build"
	"github.com/clvalidate/clvalidate/icd/internal/callsite"
	"github.com/clvalidate/clvalidate/icd/internal/core"
	"github.com/clvalidate/clvalidate/icd/internal/info"
	"github.com/clvalidate/clvalidate/internal/runtime/cl"
)

// MaxWords is the most parameters that an entry point has.
const MaxWords = 14

// Library is the API of one platform. It is safe for concurrent use.
type Library struct {
	*core.Platform
	Info     *info.Device
	Compiler *build.Compiler
	// Extension returns the address of an extension's function, or 0.
	Extension func(name string) uintptr
}

// call is one call of an entry point. The platform is locked.
type call struct {
	*Library
	// site has no stack unless the entry point asks for one.
	site *callsite.Site
}

// Failure is a failed call that is worth a finding. Its caller passes it to Report, with the stack.
type Failure struct {
	call string
	err  error
}

// Enter runs an entry point. The stack is needed only if the entry says so.
func (l *Library) Enter(entry *Entry, words []uintptr, stack callsite.Stack) (result uintptr, failure *Failure) {
	defer debug.SetPanicOnFault(debug.SetPanicOnFault(true))
	result, err := l.run(entry, words, stack)
	status := cl.StatusOf(err)
	if !entry.ReturnsPointer {
		result = uintptr(status)
	} else if entry.HasErrorCode {
		_ = protect(func() { pointer[cl.Status](words[entry.Words-1]).setIfGiven(status) }) // there is nowhere else to say so
	}
	if core.IsFinding(err) {
		failure = &Failure{entry.Name, err}
	}
	return result, failure
}

// Report makes the finding of a failed call.
func (l *Library) Report(failure *Failure, stack callsite.Stack) {
	l.Lock()
	defer l.Leave()
	_ = protect(func() { l.Fail(l.Sites.Site(failure.call, stack), failure.err) }) // the call has failed already
}

// Exit is called as the process ends.
func (l *Library) Exit() {
	defer debug.SetPanicOnFault(debug.SetPanicOnFault(true))
	l.Lock()
	defer l.Unlock()
	_ = protect(l.Close) // no call is left to fail
}

func (l *Library) run(entry *Entry, words []uintptr, stack callsite.Stack) (result uintptr, err error) {
	c := &call{Library: l}
	if entry.NeedsStack {
		c.site = l.Sites.Site(entry.Name, stack)
	}
	l.Lock()
	defer l.Leave()
	err = protect(func() {
		var storage [MaxWords + 1]reflect.Value
		args, signature := append(storage[:0], reflect.ValueOf(c)), entry.method.Type()
		for i, next := 1, 0; i < signature.NumIn(); i++ {
			arg := reflect.New(signature.In(i)).Elem()
			args, next = append(args, arg), c.decode(arg, words, next)
		}
		if results := entry.method.Call(args); len(results) > 0 {
			result = uintptr(results[0].Uint())
		}
	})
	if partial, found := errors.AsType[*partialFailure](err); found {
		result = uintptr(partial.result)
	}
	return result, err
}

// partialFailure is an error that comes with a result all the same.
type partialFailure struct {
	error
	result core.Handle
}

func (p *partialFailure) Unwrap() error { return p.error }

// decode reads an argument from the word at index next, and returns the index after it.
func (c *call) decode(arg reflect.Value, words []uintptr, next int) int {
	switch word := words[next]; arg.Kind() {
	case reflect.Struct:
		for i := range arg.NumField() {
			next = c.decode(arg.Field(i), words, next)
		}
		return next
	case reflect.Pointer:
		object, err := c.Lookup(core.Handle(word), arg.Interface().(core.Object).Kind())
		if err != nil {
			panic(refusal{fmt.Errorf("argument %d: %w", next+1, err)})
		}
		arg.Set(reflect.ValueOf(object))
	case reflect.Bool:
		arg.SetBool(uint32(word) != 0)
	case reflect.Int32:
		arg.SetInt(int64(word))
	default:
		arg.SetUint(uint64(word))
	}
	return next + 1
}

// refusal is what a failed check panics with.
type refusal struct{ error }

func protect(work func()) (err error) {
	defer func() {
		switch failure := recover().(type) {
		case nil:
		case refusal:
			err = failure.error
		default:
			err = core.Recovered(failure)
		}
	}()
	work()
	return nil
}

func check(err error) {
	if err != nil {
		panic(refusal{err})
	}
}

func fail(status cl.Status, format string, args ...any) { check(cl.Errorf(status, format, args...)) }

func need(condition bool, status cl.Status, format string, args ...any) {
	if !condition {
		fail(status, format, args...)
	}
}

// decline fails a call that a correct host may make, so that it is no finding.
func decline(status cl.Status) { check(cl.Expected(status)) }

// lookup finds the object of a handle that is not a parameter by itself.
func lookup[T core.Object](c *call, handle core.Handle, what string) T {
	var none T
	object, err := c.Lookup(handle, none.Kind())
	if err != nil {
		check(fmt.Errorf("%s: %w", what, err))
	}
	return object.(T)
}

func retain[T core.Object](c *call, object T) { c.Retain(object) }

func release[T core.Object](c *call, object T) { check(c.Release(c.site, object)) }

func onDestroy[T core.Object](c *call, object T, function, data uintptr) {
	need(function != 0, cl.InvalidValue, "pfn_notify is null")
	c.OnDestroy(object, function, data)
}

func sameContext(a, b core.Object) {
	if a.Head().Context != b.Head().Context {
		fail(cl.InvalidContext, "the %s and the %s belong to different contexts", a.Kind().Noun, b.Kind().Noun)
	}
}
