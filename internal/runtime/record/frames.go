package record

import (
	"encoding/binary"
	"slices"

	"github.com/clvalidate/clvalidate/diag"
	"github.com/clvalidate/clvalidate/internal/ir/marker"
	"github.com/clvalidate/clvalidate/internal/lang/ast"
	"github.com/clvalidate/clvalidate/internal/lang/constant"
	"github.com/clvalidate/clvalidate/internal/lang/types"
)

// Frame is a call that is under way.
type Frame struct {
	diag.Location
	// Text is the line of source.
	Text     string
	Function string
	Marker   *marker.Marker
	// Variables has those in scope, in order of declaration, without any that is hidden.
	Variables []Value

	moment
	item [3]uint64
}

func (r *Record) momentAt(step int) moment {
	return moment{r.steps[step].frame.launch, r.momentOf(step)}
}

// Frames returns the calls as a step is about to run, innermost first.
func (r *Record) Frames(step int) (frames []Frame) {
	now, at := r.momentAt(step), r.steps[step].marker
	for f := r.steps[step].frame; f != nil; f, at = f.caller, f.call {
		location, text := now.launch.locate(at.Pos)
		frames = append(frames, Frame{location, text, at.Function.Name, at, now.visible(at.Scope), now, r.Item})
	}
	return frames
}

func (m moment) visible(scope *marker.Scope) (values []Value) {
	seen := map[string]bool{}
	for v := range scope.All() {
		if !seen[v.Name] {
			seen[v.Name], values = true, append(values, m.valueOf(v))
		}
	}
	slices.Reverse(values)
	return values
}

// Globals returns the variables of the program's scope that the kernel can use.
func (f Frame) Globals() (values []Value) {
	for _, v := range f.launch.program.Markers.Program.Statics {
		if v.Name == "" || v.Within != nil {
			continue
		}
		if value := f.valueOf(v); value.in != nil {
			values = append(values, value)
		}
	}
	return values
}

func (m moment) valueOf(v *ast.Symbol) Value {
	value := Value{Name: v.Name, typ: v.Type, moment: m, in: m.launch.variables[v]}
	if home := m.launch.program.Homes[v]; home != nil {
		value.in = m.launch.objects[home.ID]
	}
	if value.in != nil || v.Type.IsAggregate() || v.Type.IsOpaque() {
		return value
	}
	if !v.Static { // the work-item has not come to it, or it is local and unused
		if v.IsOnStack() {
			value.in = m.launch.variable(v)
		}
	} else if folded, known := constant.Eval(&ast.Expr{Op: ast.Variable, Type: v.Type, Ref: v}); known && v.Type.IsNumeric() {
		value.in = &object{Memory: NewMemory(int(v.Type.Size())), name: v.Name, typ: v.Type}
		copy(value.in.Data, constant.Bytes(folded.Lanes, v.Type.Scalar()))
	}
	return value
}

// WorkItem returns the ids and sizes, each under the name of the function that gives it.
func (f Frame) WorkItem() (values []Value) {
	for _, name := range workItemFunctions {
		t := types.VectorOf(types.ULong, f.launch.Dimensions)
		v := Value{Name: name, typ: t, moment: f.moment, in: &object{Memory: NewMemory(int(t.Size())), typ: t}}
		for d := range f.launch.Dimensions {
			binary.LittleEndian.PutUint64(v.in.Data[8*d:], f.answer(name, d))
		}
		values = append(values, v)
	}
	return values
}

var workItemFunctions = []string{"get_global_id", "get_local_id", "get_group_id", "get_global_size", "get_local_size", "get_num_groups"}

func (f Frame) answer(function string, d int) uint64 {
	global, local, id := f.launch.Global[d], f.launch.Local[d], f.item[d]-f.launch.Offset[d]
	answers := []uint64{f.item[d], id % local, id / local, global, min(local, global-id/local*local), (global-1)/local + 1}
	return answers[slices.Index(workItemFunctions, function)]
}
