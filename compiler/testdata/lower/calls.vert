#version 400
#define TWICE(x) \
	(x + x)
in ivec2 a;
const float table[] = float[](1.0, 2.0);
int split(int x, out int rest) { rest = x % 4; return x / 4; }
void main() {
	gl_Position.y = table[split(TWICE(a.x), gl_Position.w)];
}
-- want --
nirlab-ir 1
shader vertex separate=true
decl_var shader_in int32x2 a location=15
decl_var shader_out float32x4 gl_Position
decl_type t1 array float32 len=2 stride=4
decl_var shader_temp t1 table { 0x3f800000 0x40000000 }
decl_var function_temp int32 result
decl_var function_temp int32 rest
impl main {
    32   %3 = deref_var (var=gl_Position)
    32   %4 = deref_var (var=table)
    32   %5 = deref_var (var=result)
    32   %6 = deref_var (var=a)
    32x2 %7 = @load_deref (%6)
    32   %8 = deref_var (var=a)
    32x2 %9 = @load_deref (%8)
    32   %10 = iadd %7.x, %9.x
    32   %11 = deref_var (var=gl_Position)
    32   %12 = deref_var (var=rest)
    call %5, %10, %12 (function=split)
    32   %16 = @load_deref (%12)
    32   %17 = i2f32 %16
    32x4 %18 = mov %17.xxxx
    @store_deref (%11, %18) (wrmask=w)
    32   %20 = @load_deref (%5)
    32   %21 = deref_array %4, %20
    32   %22 = @load_deref (%21)
    32x4 %23 = mov %22.xxxx
    @store_deref (%3, %23) (wrmask=y)
}
impl split {
    32   %25 = @load_param () (param=0, type=int32)
    32   %26 = @load_param () (param=1)
    32   %27 = @load_param () (param=2, type=int32)
    32   %28 = load_const (4)
    32   %29 = umod %26, %28
    @store_deref (%27, %29) (wrmask=x)
    32   %31 = load_const (4)
    32   %32 = idiv %26, %31
    @store_deref (%25, %32) (wrmask=x)
}
