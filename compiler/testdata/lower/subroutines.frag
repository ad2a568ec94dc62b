#version 430
subroutine float Level();
subroutine uniform Level level;
subroutine(Level) float low() { return 0.25; }
layout(index = 0) subroutine(Level) float high() { return 0.75; }
void main() { gl_FragDepth = level(); }
-- want --
nirlab-ir 1
shader fragment separate=true
decl_var uniform uint32 fragment_subroutine_level
decl_var shader_out float32 gl_FragDepth
decl_var function_temp float32 result
decl_var function_temp float32 result#2 function=Level
decl_var function_temp float32 result#3 function=Level
impl main {
    32   %3 = deref_var (var=gl_FragDepth)
    32   %4 = deref_var (var=result)
    32   %5 = deref_var (var=fragment_subroutine_level)
    32   %6 = @load_deref (%5)
    call %4, %6 (function=Level)
    32   %10 = @load_deref (%4)
    @store_deref (%3, %10) (wrmask=x)
}
impl Level {
    32   %12 = @load_param () (param=0, type=float32)
    32   %13 = @load_param () (param=1)
    32   %14 = load_const (0)
    1    %15 = ieq %13, %14
    if %15 {
        32   %19 = deref_var (var=result#2)
        call %19 (function=high_subroutine_0)
        32   %23 = @load_deref (%19)
        @store_deref (%12, %23) (wrmask=x)
        return
    } else {
        32   %26 = deref_var (var=result#3)
        call %26 (function=low_subroutine_1)
        32   %30 = @load_deref (%26)
        @store_deref (%12, %30) (wrmask=x)
        return
    }
}
impl high_subroutine_0 {
    32   %33 = @load_param () (param=0, type=float32)
    32   %34 = load_const (0.75)
    @store_deref (%33, %34) (wrmask=x)
}
impl low_subroutine_1 {
    32   %37 = @load_param () (param=0, type=float32)
    32   %38 = load_const (0.25)
    @store_deref (%37, %38) (wrmask=x)
}
