package exec

import (
	"github.com/clvalidate/clvalidate/internal/ir"
	"github.com/clvalidate/clvalidate/internal/lang/builtin"
)

// imageBlock moves each lane's column of one of Intel's blocks, as bytes with no conversion. The operands are the
// image, a byte's place in a row, the first row, and the values of a write. Outside the image, a read
// repeats the pixels of the edge and a write is dropped.
func (w *worker) imageBlock(s *ir.Stmt, dst []target, src []*register) {
	isWrite, t := s.Builtin.Class == builtin.BlockWrite, s.Builtin.Result
	if isWrite {
		t = s.Args[2].Type
	}
	size := t.Scalar().Size()
	for _, to := range dst {
		to.vary()
	}
	w.spent += uint64(16 * w.count * size * t.Lanes())
	for lane := range w.active.all() {
		image, m, isUnset := w.Args[src[0].get(lane)].Image, &w.pictures[src[0].get(lane)].segment, false
		pitch, _ := image.Pitches()
		pixel := image.PixelSize() // 1, 2, 3 or 4
		left, top := int(int32(src[1].get(lane)))+lane%w.groupSize%w.subGroupSize*size, int(int32(src[2].get(lane)))
		for row := range t.Lanes() {
			var value uint64
			for i := range size {
				within := ((left+i)%pixel + pixel) % pixel
				x, y := (left+i-within)/pixel, top+row
				edgeX, edgeY := min(max(x, 0), image.Width-1), min(max(y, 0), image.Height-1)
				at := edgeY*pitch + edgeX*pixel + within
				if !isWrite {
					value |= uint64(m.data[at]) << (8 * i)
					isUnset = w.readPixel(s.Site, m, lane, at, 1) || isUnset
				} else if x == edgeX && y == edgeY {
					w.writePixel(s.Site, m, lane, at, []byte{byte(src[3+row].get(lane) >> (8 * i))})
				}
			}
			if !isWrite {
				dst[row].put(lane, value)
			}
		}
		if !isWrite {
			putTexelState(dst, t, lane, 1, m, isUnset)
		}
	}
}
