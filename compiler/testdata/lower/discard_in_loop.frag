#version 330
in float x;
out float sum;
void main() {
	for (sum = 0.0; sum < 9.0; sum += x)
		if (x < sum) discard;
}
-- want --
nirlab-ir 1
shader fragment separate=true discard_leaves_loops=true
decl_var shader_in float32 x location=32
decl_var shader_out float32 sum location=4
decl_var shader_temp bool1 discarded { 0x0 }
impl main {
    32   %3 = deref_var (var=sum)
    32   %4 = load_const (0)
    @store_deref (%3, %4) (wrmask=x)
    loop {
        32   %8 = deref_var (var=sum)
        32   %9 = @load_deref (%8)
        32   %10 = load_const (9.0)
        1    %11 = flt %9, %10
        1    %12 = inot %11
        if %12 {
            break
        }
        32   %17 = deref_var (var=x)
        32   %18 = @load_deref (%17)
        32   %19 = deref_var (var=sum)
        32   %20 = @load_deref (%19)
        1    %21 = flt %18, %20
        if %21 {
            32   %32 = deref_var (var=discarded)
            1    %33 = load_const (true)
            @store_deref (%32, %33) (wrmask=x)
            @discard ()
        }
        32   %26 = deref_var (var=sum)
        32   %27 = deref_var (var=x)
        32   %28 = @load_deref (%27)
        32   %29 = @load_deref (%26)
        32   %30 = fadd %29, %28
        @store_deref (%26, %30) (wrmask=x)
        32   %35 = deref_var (var=discarded)
        1    %36 = @load_deref (%35)
        if %36 {
            break
        }
    }
}
