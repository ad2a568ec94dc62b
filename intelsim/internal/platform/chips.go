package platform

// generation is Intel's graphics version, times ten.
type generation int

const (
	gen6    generation = 60
	gen7    generation = 70
	gen7_5  generation = 75
	gen8    generation = 80
	gen9    generation = 90
	gen11   generation = 110
	gen12   generation = 120
	gen12_5 generation = 125
	xe2     generation = 200
	xe3     generation = 300
)

// successor returns a chip that is h under another name, for its row to change.
func (h Hardware) successor(name, title string, g generation) Hardware {
	h.Name = name
	h.Title = title
	h.generation = g
	return h
}

func sandyBridge() Hardware {
	return Hardware{
		Name:       "snb",
		Title:      "Sandy Bridge",
		generation: gen6,
		Registers:  Registers{Size: Bytes32, General: 128, Message: 24, Flags: 1},
		Scoreboard: InHardware,
		ALU: ALU{
			Planes: EvenPLN, Multiplier: WordInSource0, Halves: NoHalves, LRP: true,
			LateBytes: true, AccumulatorBit: true,
		},
		Math: Math{IntDivide: true, Pow: true},
		Regions: Regions{
			Align16: true, NarrowAlign16: true, RigidHalves: true, NarrowCondition: true, EvenSplit: true,
			IndirectChannels: 8,
		},
		Sends:      Sends{Payloads: OnePayload},
		Sampler:    Sampler{Parameters: FixedPlaces},
		Memory:     Memory{Port: OneDataPort},
		Pixels:     Pixels{NarrowDepth: true},
		Timing:     Timing{ALU: 12, FlagExtra: 6, Math: 14, Pow: 22, Branch: 2, Broadcast: 20, Pack: 24, Controls: 28},
		Compaction: SandyBridgeTables,
	}
}

func ivyBridge() Hardware {
	h := sandyBridge().successor("ivb", "Ivy Bridge", gen7)
	h.Registers.Message = 0
	h.Registers.Flags = 2
	h.Threads = Threads{Compute: true, PerWorkgroup: 64, BarrierIDMask: 0x0f000000, WideBranches: true}
	h.ALU.Planes = AnyPLN
	h.ALU.Multiplier = WordInSource1
	h.ALU.Halves = HalfConversions
	h.ALU.BitField = true
	h.ALU.ThreeSourceIntegers = true
	h.ALU.Float64 = true
	h.Regions.PairedDoubles = true
	h.Math.Regions = true
	h.Math.SIMD16 = true
	h.Sampler = Sampler{Parameters: LodBeforeV, GatherOffsets: true, MCS: true}
	h.Pixels.Interpolator = true
	h.Pixels.NarrowDepth = false
	h.Errata = Errata{SplitCompare: true, SingleAccumulator: true}
	h.Timing.FloatExtra = 2
	h.Compaction = IvyBridgeTables
	return h
}

func haswell() Hardware {
	h := ivyBridge().successor("hsw", "Haswell", gen7_5)
	h.ALU.LongImmediates = InDIM
	h.Regions.NarrowAlign16 = false
	h.Regions.PairedDoubles = false
	h.Sampler.GradientCompare = true
	h.Sampler.HighSamplers = true
	h.Memory.Port = TwoDataPorts
	h.Memory.ImageReads = UnsignedReads
	h.Pixels.HeaderlessKill = true
	h.Errata = Errata{SplitInsert: true}
	h.Timing = Timing{
		ALU: 10, FloatExtra: 2, FlagExtra: 6, Math: 12, Pow: 20, Branch: 6, Broadcast: 18, Pack: 20, Controls: 24,
	}
	return h
}

func broadwell() Hardware {
	h := haswell().successor("bdw", "Broadwell", gen8)
	h.Registers.ChannelMask = true
	h.Threads.PerWorkgroup = 56
	h.Patches = Patches{
		InstanceMask: 0x00fe0000, BarrierIDMask: 0x0001e000, BarrierIDShift: 11, BarrierCountShift: 9, CacheFlag: true,
	}
	h.ALU.Multiplier = TwoDwords
	h.ALU.MachAfterWord = true
	h.ALU.Halves = HalfType
	h.ALU.Int64 = true
	h.ALU.Int64Logic = true
	h.ALU.LongImmediates = InOneSource
	h.ALU.SizedShifts = true
	h.ALU.MixedFloats = true
	h.ALU.LogicalNegate = true
	h.ALU.CSEL = true
	h.Math.Immediate = true
	h.Regions = Regions{Align16: true, EvenSplit: true, IndirectChannels: 16}
	h.Sends.SparesLast = true
	h.Memory.AddressChannels = 8
	h.Memory.AddressAtomicChannels = 8
	h.Errata = Errata{NopAfterPow: true, NarrowDualSource: true, WholeHalfMad: true}
	h.Timing = Timing{
		ALU: 8, FlagExtra: 4, Math: 16, Pow: 24, Branch: 8, Broadcast: 18, Pack: 16, Controls: 20,
		HalfRate: true, SlowMath: true,
	}
	h.Compaction = BroadwellTables
	return h
}

func skylake() Hardware {
	h := broadwell().successor("skl", "Skylake", gen9)
	h.Registers.SourceReuse = true
	h.Threads.BarrierIDMask = 0x8f000000
	h.Patches.CacheFlag = false
	h.Math.Halves = true
	h.Regions.EvenSplit = false
	h.Sends.Payloads = SplitOpcode
	h.Sampler.Parameters = LodAfterV
	h.Sampler.LevelZero = true
	h.Sampler.WideMCS = true
	h.Memory.HeaderlessImages = true
	h.Memory.ImageReads = UnnormalizedReads
	h.Memory.AddressChannels = 16
	h.Memory.Atomics.FloatBounds = true
	h.Pixels.TargetReads = true
	h.Pixels.Stencil = true
	h.Errata.WholeHalfMad = false
	h.Errata.NarrowDualSource = false
	return h
}

func iceLake() Hardware {
	h := skylake().successor("icl", "Ice Lake", gen11)
	h.Threads.BarrierIDMask = 0x7f000000
	h.Patches = Patches{InstanceMask: 0x007f0000, BarrierIDMask: 0x7f000000, BarrierCountShift: 8}
	h.ALU.Planes = NoPLN
	h.ALU.Multiplier = WordInSource1
	h.ALU.LRP = false
	h.ALU.Rotate = true
	h.ALU.Int64 = false
	h.ALU.Int64Logic = false
	h.ALU.Float64 = false
	h.ALU.LongImmediates = NoLongImmediates
	h.ALU.LateBytes = false
	h.ALU.ThreeSourceImmediates = true
	h.Regions.Align16 = false
	h.Sends.SparesLast = false
	h.Sampler.SharedPointer = true
	h.Memory.SharedFence = true
	h.Memory.ImageReads = NormalizedReads
	h.Pixels.HeaderlessTargets = true
	h.Errata = Errata{NarrowDualSource: true, WholeLastDomainWrite: true}
	h.Timing = Timing{
		ALU: 10, FlagExtra: 4, Math: 16, Pow: 24, Branch: 8, Broadcast: 20, Pack: 20, Controls: 24, SlowMath: true,
	}
	return h
}

func tigerLake() Hardware {
	h := iceLake().successor("tgl", "Tiger Lake", gen12)
	h.Scoreboard = OnePipe
	h.Annotations = Annotations{Tokens: 16, MaxDistance: 7, Depth: 10}
	h.Threads.PerWorkgroup = 64
	h.Threads.Fused = true
	h.ALU.DP4A = true
	h.Sends.Payloads = AlwaysSplit
	h.Pixels.PolygonInG1 = true
	h.Errata.WholeLastDomainWrite = false
	h.Errata.PlainWordMul = true
	h.Errata.StrayNoMaskSends = true
	h.Errata.WholeFirstMask = true
	h.Errata.EndWaits = true
	h.Compaction = TigerLakeTables
	return h
}

func dg2() Hardware {
	h := tigerLake().successor("dg2", "DG2", gen12_5)
	h.Scoreboard = SeparatePipes
	h.Threads.PerWorkgroup = 112
	h.Threads.PerEU = 8
	h.Threads.IDInG0 = true
	h.Threads.LoadsPushConstants = true
	h.Threads.BarrierIDMask = 0
	h.Threads.ShadingRate = true
	h.Threads.Mesh = true
	h.Patches = Patches{InstanceMask: 0xff}
	h.ALU.ADD3 = true
	h.ALU.BFN = true
	h.ALU.MixedFloats = false
	h.Math.IntDivide = false
	h.Math.Pow = false
	h.Regions.Aligned = true
	h.Sampler.GatherOffsets = false
	h.Memory.Port = LoadStoreCache
	h.Memory.AddressAtomicChannels = 16
	h.Memory.Atomics = Atomics{FloatBounds: true, FloatAdd: true, Words: true, LongOffsets: true}
	h.Pixels.Sparse = true
	h.Errata.NoGradients3D = true
	h.Errata.WholeCubeCoordinates = true
	h.Compaction = DG2Tables
	return h
}

func meteorLake() Hardware {
	h := dg2().successor("mtl", "Meteor Lake", gen12_5)
	h.Pipes.DoublesInMath = true
	h.ALU.Float64 = true
	h.ALU.LongImmediates = InOneSource
	h.Errata.EndWaits = false
	h.Errata.WholeCubeCoordinates = false
	return h
}

func lunarLake() Hardware {
	h := meteorLake().successor("lnl", "Lunar Lake", xe2)
	h.Registers.Size = Bytes64
	h.Registers.Flags = 4
	h.Registers.WholePredicates = true
	h.Pipes = Pipes{Long: true, Math: true}
	h.Annotations.LongDepth = 14
	h.Annotations.PipeBesideToken = true
	h.Threads.PerWorkgroup = 128
	h.Threads.Fused = false
	h.Threads.BarriersSkipEnded = true
	h.ALU.Int64 = true
	h.ALU.AccumulatorBit = false
	h.Regions.NarrowIntegers = true
	h.Regions.IndirectWords = true
	h.Sampler.Parameters = PackedLayers
	h.Memory.Port = OnlyLoadStoreCache
	h.Memory.AddressChannels = 32
	h.Memory.AddressAtomicChannels = 32
	h.Memory.ImmediateOffsets = true
	h.Pixels.Interpolator = false
	h.Pixels.TargetReads = false
	h.Pixels.QuadsInHeader = true
	h.Pixels.PackedPlanes = true
	h.Pixels.PositionPlanes = true
	h.Pixels.MaskInFlag = true
	h.Compaction = LunarLakeTables
	h.Errata = Errata{
		PlainWordMul: true, NoGradients3D: true, VectorHalfMath: true, NopBeforeWhile: true, AdjacentProducts: true,
	}
	return h
}

// battlemage is the same chip to a compiler.
func battlemage() Hardware { return lunarLake().successor("bmg", "Battlemage", xe2) }

func pantherLake() Hardware {
	h := lunarLake().successor("ptl", "Panther Lake", xe3)
	h.Registers.General = 256
	h.Registers.Budgets = []Budget{{32, 10}, {64, 10}, {96, 10}, {128, 8}, {160, 6}, {192, 5}}
	h.Annotations.Tokens = 32
	h.Threads.PerWorkgroup = 32
	h.Threads.PerEU = 4
	h.Sends.EndsAnywhere = true
	h.Sends.Gathers = true
	h.Sampler.FetchHeader = true
	h.Timing.FastTargets = true
	return h
}
