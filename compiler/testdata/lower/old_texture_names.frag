#version 300 es
uniform sampler2D image;
in highp vec4 at;
out highp vec4 color;
void main() { color = texture2DProj(image, at); }
-- want --
nirlab-ir 1
shader fragment separate=true
decl_type t1 sampler dim=2d
decl_var uniform t1 image
decl_var shader_in float32x4 at location=32
decl_var shader_out float32x4 color location=4
impl main {
    32   %3 = deref_var (var=color)
    32   %4 = deref_var (var=image)
    32   %5 = deref_var (var=at)
    32x4 %6 = @load_deref (%5)
    32x2 %7 = mov %6.xy
    32   %8 = mov %6.w
    32x4 %9 = tex texture: %4, coord: %7, projector: %8 (dim=2d)
    @store_deref (%3, %9) (wrmask=xyzw)
}
