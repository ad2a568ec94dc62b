package eu

// SyncFunc is what a Sync instruction waits for, besides its annotation.
type SyncFunc uint8

// The sync functions.
const (
	SyncNop SyncFunc = iota
	SyncAllWrite
	SyncBarrier
)

// Pipe is an in-order pipeline that a scoreboard distance counts in.
type Pipe uint8

// The pipes. PipeNone is the only one before DG2.
const (
	PipeNone Pipe = iota
	PipeFloat
	PipeInt
	PipeLong // these three as platform.Pipes says
	PipeMath
	PipeScalar
	PipeAll
)

// TokenMode says what an instruction does with a scoreboard token.
type TokenMode uint8

// The token modes.
const (
	TokenNone TokenMode = iota
	TokenSrc            // waits until the token's holder has read its sources
	TokenDst            // waits until it has written its destination
	TokenSet            // holds the token
)

// Tokens is the most scoreboard tokens that a chip has.
const Tokens = 32

// SWSB is a software scoreboard annotation.
type SWSB struct {
	Distance uint8 // waits for the in-order instruction this far back; 0 for none
	Pipe     Pipe
	Mode     TokenMode
	Token    uint8
}

// ReadsStateSlowly reports whether an instruction copies ce0 or sr0, in a release that waits before and after that.
func (p *Program) ReadsStateSlowly(in *Inst) bool {
	src := &in.Src[0]
	copiesState := in.Op == Mov && (src.IsArch(ARFChannelMask) || src.IsArch(ARFState))
	return (copiesState || in.Op == LoadLiveChannels) && p.Release.Code.WaitsAroundState
}
