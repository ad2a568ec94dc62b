package nir

import (
	"slices"
	"strings"

	"nirlab/internal/ir"
	"nirlab/internal/nirdump"
)

// The stages before the rasterizer hand on their data in entries of the URB, and the drivers lay those out before
// they print a shader. The map that follows a dump says which location each slot of an entry has. Without it,
// the header and the variables give a layout that is as good, if the neighbouring stage needs no other slots.

// urbEntry lists the location in each slot of a vertex. A patch has its own slots first, and then each vertex's.
type urbEntry struct {
	own, vertex []int32
	isPatch     bool
	// declared has the locations of a vertex that the shader's header or its variables name.
	declared ir.SlotSet
}

// noLocation is a slot that only takes room.
const noLocation = -1

// headerLocations are what the dwords of a vertex's first slot hold.
var headerLocations = [ir.MaxComps]int32{noLocation, ir.SlotLayer, ir.SlotViewport, ir.SlotPointSize}

func (r *reader) entry(mode ir.Mode) *urbEntry {
	kept := &r.slots.entries[mode-ir.ModeIn]
	if *kept == nil {
		stage := r.s.Stage
		isPatch := stage == ir.TessControl && mode == ir.ModeOut || stage == ir.TessEval && mode == ir.ModeIn
		vertex, own := r.namedSlots(mode)
		*kept = &urbEntry{isPatch: isPatch, declared: vertex}
		if !r.readMap(*kept, mode) {
			(*kept).derive(own)
		}
	}
	return *kept
}

// readMap reads "TCS Output PUE map (5 slots, 3/patch, 2/vertex)", and then lines such as "[2] VARYING_SLOT_PATCH0".
func (r *reader) readMap(e *urbEntry, mode ir.Mode) bool {
	heading := " Input "
	if mode == ir.ModeOut {
		heading = " Output "
	}
	_, text, found := strings.Cut(r.dump.Maps, r.s.Stage.Abbrev()+heading)
	first, text, _ := strings.Cut(text, "\n")
	own := 0
	if before, _, hasOwn := strings.Cut(first, "/patch"); hasOwn {
		own = int(r.number(before[strings.LastIndex(before, " ")+1:]))
	}
	for line := range strings.Lines(text) {
		if strings.Contains(line, " map (") || len(e.vertex) == ir.SlotCount {
			break
		}
		name, _ := nirdump.CutWord(strings.TrimSpace(line[strings.LastIndex(line, "]")+1:]))
		location, known := varyingNames.slot(name, false)
		if !known {
			location = noLocation
		}
		if len(e.own) < own {
			e.own = append(e.own, location)
		} else {
			e.vertex = append(e.vertex, location)
		}
	}
	return found
}

// namedSlots returns those of each vertex, and those of the patch.
func (r *reader) namedSlots(mode ir.Mode) (vertex, own ir.SlotSet) {
	vertex, own = r.variables.declaredSlots(r, mode)
	key := "inputs_read"
	if mode == ir.ModeOut {
		key = "outputs_written"
	}
	vertex = vertex.Union(r.slotSet(key))
	for bit, mask := 0, uint32(r.number(r.property("patch_"+key))); mask != 0; bit, mask = bit+1, mask>>1 {
		own.Add(int32(ir.SlotVar0+bit), int32(ir.SlotVar0+bit)+int32(mask&1))
	}
	return vertex, own
}

func (e *urbEntry) derive(own ir.SlotSet) {
	if e.isPatch {
		e.own = []int32{ir.SlotTessLevelOuter, ir.SlotTessLevelInner}
	} else {
		e.vertex = []int32{ir.SlotPointSize, ir.SlotPosition}
	}
	for location := range own.All() {
		if !isLevel(location) {
			e.own = append(e.own, location)
		}
	}
	for location := range e.declared.All() {
		isInHeader := !e.isPatch && (location == ir.SlotPosition || slices.Contains(headerLocations[:], location))
		if !isInHeader && !isLevel(location) {
			e.vertex = append(e.vertex, location)
		}
	}
}

func isLevel(location int32) bool {
	return location == ir.SlotTessLevelOuter || location == ir.SlotTessLevelInner
}

// reserveEntries keeps the room of the slots that only a neighbour reaches, on which the offsets in the code count.
func (r *reader) reserveEntries() {
	s := r.s
	if r.isLate && r.isToday() && s.Stage == ir.Fragment {
		s.Reserved.Inputs = r.fragmentInputs()
	}
	if !r.isLate || s.Stage > ir.Geometry {
		return
	}
	add := func(set *ir.SlotSet, locations []int32) {
		for _, location := range locations {
			set.Add(location, location+1)
		}
	}
	for mode, set := range map[ir.Mode]*ir.SlotSet{ir.ModeIn: &s.Reserved.Inputs, ir.ModeOut: &s.Reserved.Outputs} {
		if s.Stage == ir.Vertex && mode == ir.ModeIn {
			continue
		}
		e := r.entry(mode)
		add(&s.Reserved.Patch, e.own)
		if e.isPatch {
			add(set, e.vertex)
		} else if len(e.vertex) > 2 { // the header and the position always have room
			add(set, e.vertex[2:])
		}
	}
}

// fragmentInputs returns the slots that have planes in the payload, whether or not the code still reads them.
func (r *reader) fragmentInputs() (slots ir.SlotSet) {
	const slotFace = 24
	read := r.slotSet("inputs_read")
	for slot := range read.All() {
		if slot != ir.SlotPosition && slot != slotFace && !slices.Contains(headerLocations[:], slot) {
			slots.Add(slot, slot+1)
		}
	}
	return slots
}

// urbHandle is what 26.1 reads and writes an entry through.
type urbHandle struct {
	mode   ir.Mode
	vertex ir.Value // of an input
}

func (r *reader) urbIntrinsic(use *intrinsicUse) bool {
	if r.s.Stage > ir.Geometry {
		return false
	}
	base := r.number(use.named.get("base"))
	switch r.at.op {
	case "load_urb_output_handle_intel":
		r.defineHandle(urbHandle{mode: ir.ModeOut})
	case "load_urb_input_handle_intel":
		r.defineHandle(urbHandle{mode: ir.ModeIn})
	case "load_urb_input_handle_indexed_intel":
		r.defineHandle(urbHandle{ir.ModeIn, r.arg(use, 0)})
	case "load_attribute_payload_intel":
		bytes, isConstant := r.known(r.arg(use, 0))
		if !isConstant {
			r.unsupported("", "nirlab reads a thread's payload only at a constant offset")
		}
		r.loadFromEntry(use, urbAddress{urbHandle{mode: ir.ModeIn}, bytes / ir.WordBytes, ir.None})
	case "load_urb_vec4_intel":
		r.loadFromEntry(use, r.urbAddress(r.arg(use, 0), base, r.arg(use, 1)))
	case "store_urb_vec4_intel":
		mask, isConstant := r.known(r.arg(use, 3))
		if !isConstant {
			r.unsupported("", "nirlab writes the URB only with a constant mask")
		}
		at := r.urbAddress(r.arg(use, 1), base, r.arg(use, 2))
		r.storeWords(use.args[0], mask, func(c int32) (slotPlace, bool) { return r.placeInEntry(at, c, true) })
	case "load_urb_lsc_intel":
		r.loadFromEntry(use, r.byteAddress(r.arg(use, 0), base))
	case "store_urb_lsc_intel":
		at := r.byteAddress(r.arg(use, 1), base)
		r.storeWords(use.args[0], -1, func(c int32) (slotPlace, bool) { return r.placeInEntry(at, c, true) })
	default:
		return false
	}
	return true
}

// byteAddress reads the addresses of Xe2: a handle, to which whole slots may have been added, in bytes.
func (r *reader) byteAddress(address ir.Value, base int32) urbAddress {
	s := r.s
	handle, slots := address, r.b.Int(0)
	for i, src := range s.Srcs(address) {
		if _, isHandle := r.slots.handles[src.Value]; !isHandle || s.Op(address) != ir.OpIAdd {
			continue
		}
		handle = src.Value
		bytes := r.b.Read(s.Srcs(address)[1-i], 1)
		if n, isConstant := r.known(bytes); isConstant {
			base += n
		} else {
			slots = r.wholeSlots(bytes)
		}
	}
	at := r.urbAddress(handle, 0, slots)
	at.dword = base / ir.WordBytes
	return at
}

func (r *reader) defineHandle(handle urbHandle) {
	v := r.b.Undef(32, 1)
	r.slots.handles[v] = handle
	r.define(v)
}

// urbAddress is a dword of an entry, and a number of slots that is added at run time.
type urbAddress struct {
	urbHandle
	dword  int32
	offset ir.Value
}

func (r *reader) urbAddress(handle ir.Value, base int32, offset ir.Value) urbAddress {
	found, isHandle := r.slots.handles[handle]
	if !isHandle {
		r.unsupported("", "nirlab reaches the URB only through a handle as it is loaded")
	}
	if slots, isConstant := r.known(offset); isConstant {
		return urbAddress{found, (base + slots) * ir.MaxComps, ir.None}
	}
	return urbAddress{found, base * ir.MaxComps, offset}
}

// placeInEntry returns the place of the c-th dword from an address, if that holds anything.
func (r *reader) placeInEntry(at urbAddress, c int32, isStore bool) (place slotPlace, exists bool) {
	e := r.entry(at.mode)
	slot := int((at.dword + c) / ir.MaxComps)
	place = slotPlace{component: (at.dword + c) % ir.MaxComps, first: at.vertex, offset: at.offset}
	locations := e.vertex
	switch {
	case at.dword+c < 0:
		r.failf("the address is before the start of the entry")
	case slot < len(e.own):
		locations = e.own
	case e.isPatch && len(e.vertex) > 0:
		slot -= len(e.own)
		place.first = r.vertexNumber(int32(slot / len(e.vertex)))
		slot %= len(e.vertex)
	case slot == 0:
		locations = headerLocations[place.component:]
		place.component = 0
	}
	if slot >= len(locations) {
		r.unsupported("", "slot %d of the URB has no location: add the map that Mesa prints after the shader", slot)
	}
	place.slot = locations[slot]
	place.op = entryOp(at.mode, place.first != ir.None, isStore)
	for place.reach = 1; slot+int(place.reach) < len(locations) && !e.isPatch; place.reach++ {
		if locations[slot+int(place.reach)] != place.slot+place.reach {
			break
		}
	}
	if place.slot == noLocation {
		return place, false
	}
	onlyClearsHeader := isStore && slot == 0 && !e.isPatch && !e.declared.Has(place.slot)
	return place, !onlyClearsHeader
}

// vertexNumber returns one constant for all the dwords of an access.
func (r *reader) vertexNumber(n int32) ir.Value {
	last := r.s.Prev(r.b.Cursor)
	isWord := r.s.Comps(last) == 1 && r.s.Bits(last) == 32
	if known, isConstant := r.s.ConstScalar(last); isConstant && isWord && known == uint64(n) {
		return last
	}
	return r.b.Int(n)
}

func entryOp(mode ir.Mode, hasVertex, isStore bool) ir.Op {
	ops := [2]ir.Op{ir.OpLoadInput, ir.OpLoadPerVertexInput}
	if isStore {
		ops = [2]ir.Op{ir.OpStoreOutput, ir.OpStorePerVertexOutput}
	} else if mode == ir.ModeOut {
		ops = [2]ir.Op{ir.OpLoadOutput, ir.OpLoadPerVertexOutput}
	}
	if hasVertex {
		return ops[1]
	}
	return ops[0]
}

func (r *reader) loadFromEntry(use *intrinsicUse, at urbAddress) {
	if use.bits != 32 {
		r.unsupported("", "nirlab reads the URB only in words")
	}
	r.define(r.vector(r.loadWords(use.comps, func(c int32) (slotPlace, bool) { return r.placeInEntry(at, c, false) })))
}

// loadWords reads each word from its own place, with one load for each run that lies together.
func (r *reader) loadWords(count int, placeOf func(c int32) (slotPlace, bool)) (words []ir.Src) {
	for len(words) < count {
		place, exists := placeOf(int32(len(words)))
		if !exists {
			words = append(words, ir.Chan(r.b.Undef(32, 1), 0))
			continue
		}
		run := 1
		for ; len(words)+run < count; run++ {
			next, exists := placeOf(int32(len(words) + run))
			next.component -= int32(run)
			if !exists || next != place {
				break
			}
		}
		words = append(words, r.s.Channels(r.access(place, run))...)
	}
	return words
}

// wholeSlots returns the slots in so many bytes. It takes back a shift that made bytes of them.
func (r *reader) wholeSlots(bytes ir.Value) ir.Value {
	const slotShift = 4
	if r.s.Op(bytes) == ir.OpIShl {
		index, count := r.s.Srcs(bytes)[0], r.s.Srcs(bytes)[1]
		if n, isConstant := r.known(r.b.Read(count, 1)); isConstant && n >= slotShift {
			return r.b.ALU(ir.OpIShl, r.b.Read(index, 1), r.b.Int(n-slotShift))
		}
	}
	return r.b.ALU(ir.OpUShr, bytes, r.b.Int(slotShift))
}
