#version 430
out vec2 result;
void main() {
	float indexed[], redeclared[];
	float redeclared[] = float[](0.5);
	indexed[4] = 1.0;
	result = vec2(indexed.length(), redeclared[0]);
}
-- want --
nirlab-ir 1
shader fragment separate=true
decl_var shader_out float32x2 result location=4
decl_type t1 array float32 len=1 stride=4
decl_var function_temp t1 redeclared
decl_type t2 array float32 len=5 stride=4
decl_var function_temp t2 indexed
impl main {
    32   %3 = deref_var (var=redeclared)
    32   %4 = load_const (0)
    32   %5 = deref_array %3, %4
    32   %6 = load_const (0.5)
    @store_deref (%5, %6) (wrmask=x)
    32   %8 = deref_var (var=indexed)
    32   %9 = load_const (4)
    32   %10 = deref_array %8, %9
    32   %11 = load_const (1.0)
    @store_deref (%10, %11) (wrmask=x)
    32   %13 = deref_var (var=result)
    32   %14 = deref_var (var=redeclared)
    32   %15 = load_const (0)
    32   %16 = deref_array %14, %15
    32   %17 = @load_deref (%16)
    32   %18 = load_const (5.0)
    32x2 %19 = vec2 %18, %17
    @store_deref (%13, %19) (wrmask=xy)
}
