package message

import (
	"nirlab/intelsim/internal/eu"
	"nirlab/intelsim/internal/platform"
)

// Memories is a set of memories that a fence orders.
type Memories uint8

// The memories.
const (
	Buffers Memories = 1 << iota
	Images
	Shared
	Outputs // in the URB
)

// Fence makes the thread's earlier accesses to the memories visible to others. The responses
// that it waits for are an erratum's, where shared memory is apart. [via Mesa: HSD ES 1404612949]
func Fence(b eu.Builder, memories Memories) {
	p := b.Program
	one := b.Unmasked(1)
	if p.Hardware.NeedsAnnotations() {
		one.Emit(eu.Sync, eu.Null(eu.UD)).Sync = eu.SyncAllWrite
	}
	var responses []eu.Reg
	send := func(wanted Memories, unit eu.Unit, space eu.Space, commits bool) {
		if memories&wanted == 0 {
			return
		}
		dst := eu.Null(eu.UD)
		response := 0
		if commits {
			dst = b.Program.NewVGRF(1, eu.UD)
			response = 1
			responses = append(responses, dst)
		}
		fence := eu.Message{Kind: eu.Fence, Unit: unit, Space: space, Length: 1}
		one.Send(fence, dst, response, eu.G0(eu.UD), eu.Reg{}, eu.Reg{}).Header = 1
	}
	switch {
	case p.Hardware.HasLSC():
		send(Buffers, eu.UnitUGM, eu.SpaceStorage, true)
		send(Images, eu.UnitTGM, eu.SpaceImage, true)
		send(Shared, eu.UnitSLM, eu.SpaceShared, true)
		send(Outputs, eu.UnitURB, eu.SpaceNone, true)
	case p.Hardware.Memory.SharedFence:
		send(Buffers|Images|Outputs, eu.UnitData, eu.SpaceStorage, true)
		send(Shared, eu.UnitData, eu.SpaceShared, true)
	case memories&Images != 0 && p.Hardware.Memory.Port == platform.OneDataPort:
		send(Images, eu.UnitData, eu.SpaceStorage, true)
		send(Images, eu.UnitRender, eu.SpaceImage, true)
	case memories != 0:
		// One cache serves everything, in order: there is nothing to wait for.
		send(memories, eu.UnitData, eu.SpaceStorage, p.Release.Selection.FencesCommit)
		return
	}
	one.Emit(eu.SchedulingFence, eu.Null(eu.UD), responses...)
}

// FenceEntry waits until all that the thread has written to the URB is there.
func FenceEntry(b eu.Builder) {
	one := b.Unmasked(1)
	response := b.Program.NewVGRF(1, eu.UD)
	fence := eu.Message{Kind: eu.Fence, Unit: eu.UnitURB, Length: 1}
	one.Send(fence, response, 1, eu.G0(eu.UD), eu.Reg{}, eu.Reg{}).Header = 1
	one.Emit(eu.SchedulingFence, eu.Null(eu.UD), response)
}

// Places in a barrier's payload, and in g0. [Mesa]
const (
	barrierDword     = 2
	producersByte    = 10
	threadCountsByte = 11
	onlyActiveBit    = 1 << 8
	countGivenBit    = 1 << 15
)

// Barrier waits until every thread of the workgroup has reached it.
func Barrier(b eu.Builder) { signalAndWait(b.Unmasked(1), workgroupBarrier(b)) }

func workgroupBarrier(b eu.Builder) eu.Reg {
	payload := b.WholeReg().Value(eu.Mov, eu.UD, eu.ImmUD(0))
	g0 := eu.G0(eu.UD)
	if idMask := b.Program.Hardware.Threads.BarrierIDMask; idMask != 0 {
		b.Unmasked(1).Emit(eu.And, payload.Component(barrierDword), g0.Component(barrierDword), eu.ImmUD(idMask))
	} else {
		threads := g0.As(eu.UB).Component(threadCountsByte)
		b.Unmasked(2).Mov(payload.As(eu.UB).FromChannel(producersByte), threads)
	}
	if b.Program.Hardware.Threads.BarriersSkipEnded {
		control := payload.Component(barrierDword)
		b.Unmasked(1).Emit(eu.Or, control, control, eu.ImmUD(onlyActiveBit))
	}
	return payload
}

// PatchBarrier does the same for the threads of a patch. As in Mesa, its message goes by the execution mask.
func PatchBarrier(b eu.Builder, threads int) {
	patches := &b.Program.Hardware.Patches
	if patches.BarrierIDMask == 0 {
		signalAndWait(b, workgroupBarrier(b))
		return
	}
	one := b.Unmasked(1)
	payload := b.WholeReg().Value(eu.Mov, eu.UD, eu.ImmUD(0))
	control := payload.Component(barrierDword)
	one.Emit(eu.And, control, eu.G0(eu.UD).Component(barrierDword), eu.ImmUD(patches.BarrierIDMask))
	if patches.BarrierIDShift != 0 {
		one.Emit(eu.Shl, control, control, eu.ImmUD(patches.BarrierIDShift))
	}
	one.Emit(eu.Or, control, control, eu.ImmUD(uint32(threads)<<patches.BarrierCountShift|countGivenBit))
	signalAndWait(b, payload)
}

func signalAndWait(b eu.Builder, payload eu.Reg) {
	signal := eu.Message{Kind: eu.Barrier, Unit: eu.UnitGateway, Length: 1}
	b.Send(signal, eu.Null(eu.UW), 0, payload, eu.Reg{}, eu.Reg{})
	if b.Program.Hardware.NeedsAnnotations() {
		b.Emit(eu.Sync, eu.Null(eu.UD)).Sync = eu.SyncBarrier
	} else {
		b.Unmasked(1).Emit(eu.Wait, eu.Arch(eu.ARFNotification, eu.UD))
	}
}

// EndThread ends a thread of a workgroup. The last send must read the top registers,
// so it takes a copy of g0.
func EndThread(b eu.Builder) {
	whole := b.WholeReg()
	end := eu.Message{Kind: eu.EndThread, Unit: eu.UnitSpawner, Length: 1, EOT: true}
	if b.Program.Hardware.HasLSC() {
		end.Unit = eu.UnitGateway
	}
	payload := whole.Value(eu.Mov, eu.UD, eu.G0(eu.UD))
	whole.Send(end, eu.Null(eu.UW), 0, payload, eu.Reg{}, eu.Reg{})
}
