package msan

import (
	"slices"

	"github.com/clvalidate/clvalidate/internal/ir"
)

// dropUnread removes the temporaries that were computed for a shadow or origin that nothing needed.
func dropUnread(list []*ir.Stmt, read map[*ir.Var]bool) (kept []*ir.Stmt) {
	for _, s := range slices.Backward(list) {
		if s.Kind == ir.Assign && s.Dst[0].Once && !read[s.Dst[0]] {
			continue
		}
		s.Else, s.Body = dropUnread(s.Else, read), dropUnread(s.Body, read)
		s.WalkExprs(func(e *ir.Expr) { read[e.Var] = true })
		kept = append(kept, s)
	}
	slices.Reverse(kept)
	return kept
}
