package race

import "math/bits"

// Places says where lanes access a region: each covers Cells from the byte at Base plus its place.
type Places struct {
	Base  int
	Lanes []uint32
	Cells int
}

// FollowsAtomics reports whether Synchronize does anything.
func (d *Detector) FollowsAtomics() bool { return d.handovers != nil }

// TouchOrdered is a quick Touch for the usual lanes of a mask, whose cells have seen only their own work-item or
// have been through a barrier since. It takes those out of the mask. A Write stops at the first other lane, and has a mask of
// the lanes that change their cell's value, or nil if that is not known.
func (d *Detector) TouchOrdered(r *Region, a Access, places Places, mask, changing []uint64) {
	if a.IsCopy {
		return
	}
	tag := uint32(a.Site) << flagBits
	if a.Modifies {
		tag |= variedFlag
	}
	for i, word := range mask {
		for ; word != 0; word &= word - 1 {
			bit := bits.TrailingZeros64(word)
			l := d.lanes[64*i+bit]
			v := view{l.item, l.group.first, d.groupSize, l.group.orderedUpTo[r.space]}
			now, first := record{l.item, l.group.now, tag}, (uint(places.Base)+uint(places.Lanes[64*i+bit]))>>r.shift
			end := first + uint(places.Cells)
			isUsual := true
			for cell := first; cell < end && isUsual; cell++ {
				all, at := &r.pages[cell/pageCells], cell%pageCells
				own := &all[a.Kind]
				isUsual = own.latest != nil && own.latest[at].tag&copyFlag == 0
				for set := conflicts[a.Kind] & r.seen; set != 0; set &= set - 1 {
					p := &all[bits.TrailingZeros8(set)%int(kinds)]
					isUsual = isUsual && (p.latest == nil || v.follows(&p.latest[at]) && (p.rival == nil || v.follows(&p.rival[at])))
				}
				if a.Kind == Write {
					isUsual = isUsual && (changing != nil || own.latest[at].time != now.time)
				} else if isUsual && own.rival == nil {
					isUsual = v.follows(&own.latest[at])
				}
			}
			if !isUsual {
				if a.Kind == Write {
					return
				}
				continue
			}
			mask[i] &^= 1 << bit
			for cell := first; cell < end; cell++ {
				own, at := &r.pages[cell/pageCells][a.Kind], cell%pageCells
				old, next := &own.latest[at], now
				switch {
				case a.Kind == Write && old.time == now.time:
					next.tag |= old.tag&variedFlag | uint32(changing[i]>>bit&1)*variedFlag
				case v.follows(old):
				case v.isForeign(old) || !v.isForeign(&own.rival[at]):
					own.rival[at] = *old
				}
				*old = next
			}
		}
	}
}

// view is what a lane knows without atomics.
type view struct{ item, first, groupSize, orderedUpTo uint32 }

func (v view) follows(r *record) bool {
	return r.time == 0 || r.tag&copyFlag == 0 && (r.item == v.item || r.item-v.first < v.groupSize && r.time <= v.orderedUpTo)
}

func (v view) isForeign(r *record) bool { return r.time != 0 && r.item-v.first >= v.groupSize }
