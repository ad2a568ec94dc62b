package passes

func (r *runner) pipeline() {
	for _, s := range r.context.Program.Shaders {
		r.on(s).repeat(func() bool { return r.run(table...) })
	}
}
