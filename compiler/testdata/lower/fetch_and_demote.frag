#version 450 core
#extension GL_EXT_shader_framebuffer_fetch : require
#extension GL_EXT_demote_to_helper_invocation : require
layout(location = 1) inout vec2 color;
void main() {
	if (color.x < 0.5) demote;
	color.y = float(helperInvocationEXT());
}
-- want --
nirlab-ir 1
shader fragment separate=true
decl_var shader_out float32x2 color location=5
impl main {
    32   %3 = deref_var (var=color)
    32x2 %4 = @load_output () (base=5)
    @store_deref (%3, %4) (wrmask=xy)
    32   %6 = deref_var (var=color)
    32x2 %7 = @load_deref (%6)
    32   %8 = load_const (0.5)
    1    %9 = flt %7.x, %8
    if %9 {
        @demote ()
    }
    32   %14 = deref_var (var=color)
    1    %15 = @is_helper_invocation ()
    32   %16 = b2f32 %15
    32x2 %17 = mov %16.xx
    @store_deref (%14, %17) (wrmask=y)
}
