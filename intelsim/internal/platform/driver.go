package platform

// Driver is how an API reaches a chip: where a shader finds its resources, and what the driver compiles in. [Mesa]
type Driver struct {
	Name string // the value of the setting driver, which is "gl" for both of OpenGL's

	Uniforms Uniforms
	// CoherentFetch says that a shader reads its render target through the render cache, and not as a texture.
	CoherentFetch bool
	// WideMCS says that a multisampled fetch allows for 16 samples, whose control value has two dwords.
	WideMCS bool
	// Mediump says that mediump floats are computed at 16 bits. No driver of Mesa 22.3 does that.
	Mediump bool
}

// Uniforms says how constants reach a thread.
type Uniforms struct {
	PushRanges int // runs of a uniform block that a thread can start with
	PushBytes  int // in all of them together
	// Padded gives each scalar and vector of the default block 16 bytes.
	Padded bool
	// SamplerPull sends loads at varying addresses through the sampler, and not the data port.
	SamplerPull bool
	// TablesByAddress has a shader find its constant tables by a 64-bit address, and not as a uniform block.
	TablesByAddress bool
}

// iris is OpenGL from Broadwell on.
func iris(chip *Hardware) Driver {
	return Driver{
		Name: "gl",
		Uniforms: Uniforms{
			PushRanges:      4,
			PushBytes:       2048,
			SamplerPull:     chip.generation < gen12,
			TablesByAddress: true,
		},
		CoherentFetch: chip.Pixels.TargetReads,
		WideMCS:       chip.Sampler.WideMCS,
	}
}

// crocus is OpenGL on the older chips.
func crocus(chip *Hardware) Driver {
	d := Driver{Name: "gl", Uniforms: Uniforms{PushBytes: 2048, Padded: true, SamplerPull: true}}
	if chip.generation >= gen7 {
		d.Uniforms.PushRanges = 3 // it gives up one of the hardware's four
	}
	return d
}
