package race

import (
	"math"
	"math/bits"
)

// Offsets says where lanes access a region: each covers Cells from the byte at Base plus its offset.
type Offsets struct {
	Base  int
	Lanes []uint32
	Cells int
}

// TouchOrdered is a quick Touch for the usual lanes, whose cells have seen no conflicting access but their
// own work-item's, those before a barrier and finished copies. It takes these lanes out of the mask. A Write stops at the first
// other lane. If it is of one cell, changing has the lanes that give theirs a new value.
func (d *Detector) TouchOrdered(r *Region, a Access, offsets Offsets, mask, changing []uint64) {
	if r.space == Local && d.at != nil && !a.IsCopy {
		d.touchByMemo(trace{region: r, access: a, offsets: offsets, mask: mask, changing: changing})
		return
	}
	if r.space == Local {
		d.stopMemo()
	}
	d.sweep(r, a, offsets, mask, changing)
}

func (d *Detector) sweep(r *Region, a Access, offsets Offsets, mask, changing []uint64) {
	// Where less than a group can be ordered, it matters which rival is kept.
	if a.Kind != Write && (d.HasSubGroupBarriers || a.Kind >= AtomicRead && d.conflicts != conflicts) {
		return
	}
	s := sweep{detector: d, region: r, kind: a.Kind, tag: a.tag(), groupSize: d.groupSize, offsets: offsets, keepsLatest: d.clocks != nil}
	if a.Modifies {
		s.tag |= variedFlag
	}
	for i, rest := range mask {
		for rest != 0 {
			// One sweep takes the lanes of a word that are of one group.
			lane := 64*i + bits.TrailingZeros64(rest)
			l := &d.lanes[lane]
			word := rest
			if end := lane%64 + int(l.group.first+d.groupSize-l.item); end < 64 {
				word &= 1<<end - 1
			}
			rest &^= word
			s.first, s.now, s.orderedUpTo, s.item = l.group.first, l.group.now, l.group.orderedUpTo[r.space], l.item-uint32(lane%64)
			if s.copiedUpTo = l.group.copiedUpTo(); a.IsCopy {
				s.now, s.tag = l.group.lastCopy, s.tag|copyFlag
			}
			s.threats = d.threats(r, a.Kind, l.group.slot)
			var left uint64
			switch at := (*[64]uint32)(offsets.Lanes[64*i:]); {
			case a.Kind == Write && offsets.Cells == 1:
				left = s.write(at, word, changing[i])
			case a.Kind == Write:
				left = s.writeCells(at, word)
			default:
				for cell := range offsets.Cells {
					left |= s.share(at, word, uint(cell))
				}
			}
			mask[i] &^= word &^ left
			if left != 0 && a.Kind == Write {
				return
			}
		}
	}
}

// sweep is one statement's access by up to 64 lanes of a group, whose work-items count from item.
type sweep struct {
	detector *Detector
	region   *Region
	offsets  Offsets
	kind     Kind
	threats  uint8
	// keepsLatest says that records must be the latest, as those are the least likely to have been released.
	keepsLatest bool

	tag, item, first, groupSize, now, orderedUpTo, copiedUpTo uint32
}

func (s *sweep) newPage(all *pages) *page {
	all[s.kind].latest = s.detector.newPage()
	s.region.seen |= 1 << s.kind
	return all[s.kind].latest
}

func (s *sweep) follows(r *record, item uint32) bool {
	if r.tag&copyFlag != 0 {
		return r.item-s.first < s.groupSize && r.time <= s.copiedUpTo
	}
	return r.time == 0 || r.item == item && s.tag&copyFlag == 0 || r.item-s.first < s.groupSize && r.time <= s.orderedUpTo
}

func (s *sweep) isForeign(r *record) bool { return r.time != 0 && r.item-s.first >= s.groupSize }

func (s *sweep) followsAll(all *pages, at uint, item uint32) bool {
	for set := s.threats; set != 0; set &= set - 1 {
		p := &all[Kind(bits.TrailingZeros8(set))%kinds]
		if p.latest != nil && !s.follows(&p.latest[at%pageCells], item) || p.rival != nil && !s.follows(&p.rival[at%pageCells], item) {
			return false
		}
	}
	return true
}

// share records a kind of access that does not race with itself, and returns the lanes that it leaves.
func (s *sweep) share(offsets *[64]uint32, word uint64, skip uint) (left uint64) {
	if s.threats == 0 && !s.keepsLatest && s.tag&copyFlag == 0 {
		word = s.unshared(offsets, word, skip)
	}
	base, shift, table, kind := uint(s.offsets.Base), s.region.shift&63, s.region.pages, s.kind%kinds
	for ; word != 0; word &= word - 1 {
		bit := bits.TrailingZeros64(word) & 63
		cell, item := (base+uint(offsets[bit]))>>shift+skip, s.item+uint32(bit)
		all, at := &table[cell/pageCells], cell%pageCells
		latest, rival := all[kind].latest, all[kind].rival
		if latest == nil {
			latest = s.newPage(all)
		}
		if latest == nil || s.threats != 0 && !s.followsAll(all, at, item) {
			left |= 1 << bit
			continue
		}
		switch old := &latest[at]; {
		case s.follows(old, item):
			*old = record{item, s.now, s.tag}
		case rival == nil || (old.tag|s.tag)&copyFlag != 0:
			left |= 1 << bit
		case old.item-s.first >= s.groupSize:
			rival[at], *old = *old, record{item, s.now, s.tag}
		case s.isShared(&rival[at]) && !s.keepsLatest:
		case s.isForeign(&rival[at]):
			*old = record{item, s.now, s.tag}
		default:
			rival[at], *old = *old, record{item, s.now, s.tag}
		}
	}
	return left
}

// isShared reports whether a rival is of this group since its last barrier. Whatever races with a further
// access of that kind then races with the rival or with the latest, so it needs no record.
func (s *sweep) isShared(rival *record) bool {
	return rival.time > s.orderedUpTo && rival.item-s.first < s.groupSize && rival.tag&copyFlag == 0
}

// unshared drops the lanes whose cells are shared, or will be once the two lanes before them have been recorded.
func (s *sweep) unshared(offsets *[64]uint32, word uint64, skip uint) uint64 {
	if word == math.MaxUint64 {
		var repeats uint64
		for lane := 63; lane > 0; lane-- {
			repeats = repeats<<1 | (uint64(offsets[lane]^offsets[lane-1])-1)>>63
		}
		word &^= repeats << 1 & (repeats << 2)
	}
	// Only the page of the first lane is searched.
	shift := s.region.shift & 63
	number := ((uint(s.offsets.Base)+uint(offsets[bits.TrailingZeros64(word)&63]))>>shift + skip) / pageCells
	rivals, start := s.region.pages[number][s.kind].rival, uint(s.offsets.Base)+(skip-number*pageCells)<<shift
	for rest := word; rest != 0 && rivals != nil; rest &= rest - 1 {
		if at := (start + uint(offsets[bits.TrailingZeros64(rest)&63])) >> shift; at < pageCells && s.isShared(&rivals[at]) {
			word ^= rest & -rest
		}
	}
	return word
}

// write returns the first lane that it cannot record, and those after it.
func (s *sweep) write(offsets *[64]uint32, word, changing uint64) (left uint64) {
	base, shift, table := uint(s.offsets.Base), s.region.shift&63, s.region.pages
	for ; word != 0; word &= word - 1 {
		bit := bits.TrailingZeros64(word) & 63
		cell, item := (base+uint(offsets[bit]))>>shift, s.item+uint32(bit)
		all, at := &table[cell/pageCells], cell%pageCells
		latest := all[Write].latest
		if latest == nil {
			latest = s.newPage(all)
		}
		if latest == nil || !s.followsAll(all, at, item) {
			return word
		}
		old, tag := &latest[at], s.tag
		if old.time == s.now {
			tag |= old.tag&variedFlag | uint32(changing>>bit&1)*variedFlag
		}
		if old.time != 0 && !s.keepsLatest && (changing>>bit&1 != 0 || old.tag&(variedFlag|overwroteFlag) != 0) {
			tag |= overwroteFlag
		}
		*old = record{item, s.now, tag}
	}
	return 0
}

// writeCells is write for several cells. It does not know which of them change, so it leaves those that a work-item writes again.
func (s *sweep) writeCells(offsets *[64]uint32, word uint64) (left uint64) {
	for ; word != 0; word &= word - 1 {
		bit := bits.TrailingZeros64(word) & 63
		first, item := (uint(s.offsets.Base)+uint(offsets[bit]))>>s.region.shift, s.item+uint32(bit)
		for cell := first; cell < first+uint(s.offsets.Cells); cell++ {
			all, at := &s.region.pages[cell/pageCells], cell%pageCells
			if all[Write].latest == nil {
				s.newPage(all)
			}
			if latest := all[Write].latest; latest == nil || latest[at].time == s.now || !s.followsAll(all, at, item) {
				return word
			}
		}
		for cell := first; cell < first+uint(s.offsets.Cells); cell++ {
			s.region.pages[cell/pageCells][Write].latest[cell%pageCells] = record{item, s.now, s.tag}
		}
	}
	return 0
}
