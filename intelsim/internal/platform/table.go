package platform

// All lists the platforms, oldest first. Each is its predecessor with changes.
var All = build()

func build() []*Platform {
	var all []*Platform
	var p Platform
	add := func(name, title string, version int) {
		next := p
		next.Name, next.Title, next.Version = name, title, version
		all = append(all, &next)
	}

	p.MRFs = 24
	p.FlagRegisters = 1
	gain(&p.Align16, &p.PLN, &p.LRP, &p.IntDivide, &p.Pow, &p.BasicRegioning, &p.ShortThreeSrc,
		&p.NarrowCondition, &p.MulWordSrc0, &p.FixedSamplerArg, &p.SampleD3D, &p.SamplerPull, &p.Crocus,
		&p.NarrowDepth, &p.EvenPlanes)
	add("snb", "Sandy Bridge", 60)

	p.MRFs = 0
	p.FlagRegisters = 2
	p.MaxThreads = 64
	p.PushRanges = 3
	p.BarrierIDMask = 0x0f000000
	gain(&p.RenderViaMRF, &p.Compute, &p.BitField, &p.ThreeSrcInt, &p.MathRegions, &p.MathSIMD16,
		&p.SplitCompare, &p.PixelInterp, &p.HalfConversion, &p.WideBranches, &p.CoIssue, &p.SingleAccumulator)
	lose(&p.MulWordSrc0, &p.FixedSamplerArg, &p.EvenPlanes, &p.NarrowDepth)
	add("ivb", "Ivy Bridge", 70)

	gain(&p.SampleDCompare, &p.HeaderlessKill, &p.WideSurfaceOps, &p.HighSamplers, &p.SplitInsert, &p.QuickLongOps)
	lose(&p.ShortThreeSrc, &p.SplitCompare, &p.SingleAccumulator)
	add("hsw", "Haswell", 75)

	p.MaxThreads = 56
	p.PushRanges = 4
	gain(&p.ScalarVertex, &p.HalfFloat, &p.LogicalNegate, &p.DwordMul, &p.MathImm, &p.WidePixelCoords,
		&p.ChannelMask, &p.SendSparesLast, &p.NopAfterPow, &p.UniformAtomics, &p.Int64)
	lose(&p.BasicRegioning, &p.NarrowCondition, &p.Crocus, &p.SplitInsert, &p.CoIssue, &p.QuickLongOps)
	add("bdw", "Broadwell", 80)

	p.BarrierIDMask = 0x8f000000
	gain(&p.SplitSends, &p.SampleLZ, &p.LdLodAfterV, &p.WideMCS, &p.ShortResponse, &p.HeaderlessData,
		&p.CoherentFetch, &p.FenceCommits, &p.SourceReuse)
	lose(&p.RenderViaMRF)
	add("skl", "Skylake", 90)

	p.BarrierIDMask = 0x7f000000
	gain(&p.Rotate, &p.HeaderlessRT, &p.SeparateSLM, &p.SamplerPointer, &p.NarrowDualSource)
	lose(&p.Align16, &p.PLN, &p.LRP, &p.DwordMul, &p.NopAfterPow, &p.Int64)
	add("icl", "Ice Lake", 110)

	p.MaxThreads = 64
	gain(&p.Scoreboard, &p.UnifiedSends, &p.ThreeSrcImm, &p.FusedEUs, &p.FacingInG1, &p.MadHalfImm,
		&p.PlainWordMul)
	lose(&p.Pow, &p.SamplerPull)
	add("tgl", "Tiger Lake", 120)

	p.BarrierIDMask = 0
	gain(&p.InOrderPipes, &p.AlignedRegions, &p.ADD3, &p.LSC, &p.PixelOffsetsAdd, &p.ThreadIDInG0,
		&p.ShadingRate, &p.SparsePixels)
	lose(&p.IntDivide, &p.SampleD3D, &p.WidePixelCoords, &p.MadHalfImm)
	add("dg2", "DG2", 125)

	return all
}

func gain(features ...*bool) { set(features, true) }
func lose(features ...*bool) { set(features, false) }

func set(features []*bool, has bool) {
	for _, feature := range features {
		*feature = has
	}
}
