#version 330
in float x;
out float sum;
void main() {
	for (sum = 0.0; sum < 9.0; sum++) {
		if (x < sum) continue; // the rest goes into the other branch
		if (x > 1.0) {
			if (x > 2.0) continue; // the rest goes under the flag
		}
		sum += x;
	}
}
-- want --
nirlab-ir 1
shader fragment separate=true
decl_var shader_in float32 x location=32
decl_var shader_out float32 sum location=4
decl_var function_temp bool1 running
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
        32   %17 = deref_var (var=running)
        1    %18 = load_const (true)
        @store_deref (%17, %18) (wrmask=x)
        32   %20 = deref_var (var=x)
        32   %21 = @load_deref (%20)
        32   %22 = deref_var (var=sum)
        32   %23 = @load_deref (%22)
        1    %24 = flt %21, %23
        if %24 {
            32   %28 = deref_var (var=sum)
            32   %29 = @load_deref (%28)
            32   %30 = load_const (1.0)
            32   %31 = fadd %29, %30
            @store_deref (%28, %31) (wrmask=x)
            1    %33 = load_const (false)
            @store_deref (%17, %33) (wrmask=x)
        } else {
            32   %35 = deref_var (var=x)
            32   %36 = @load_deref (%35)
            32   %37 = load_const (1.0)
            1    %38 = flt %37, %36
            if %38 {
                32   %42 = deref_var (var=x)
                32   %43 = @load_deref (%42)
                32   %44 = load_const (2.0)
                1    %45 = flt %44, %43
                if %45 {
                    32   %49 = deref_var (var=sum)
                    32   %50 = @load_deref (%49)
                    32   %51 = load_const (1.0)
                    32   %52 = fadd %50, %51
                    @store_deref (%49, %52) (wrmask=x)
                    1    %54 = load_const (false)
                    @store_deref (%17, %54) (wrmask=x)
                }
            }
            1    %56 = @load_deref (%17)
            if %56 {
                32   %60 = deref_var (var=sum)
                32   %61 = deref_var (var=x)
                32   %62 = @load_deref (%61)
                32   %63 = @load_deref (%60)
                32   %64 = fadd %63, %62
                @store_deref (%60, %64) (wrmask=x)
                32   %66 = deref_var (var=sum)
                32   %67 = @load_deref (%66)
                32   %68 = load_const (1.0)
                32   %69 = fadd %67, %68
                @store_deref (%66, %69) (wrmask=x)
                1    %71 = load_const (false)
                @store_deref (%17, %71) (wrmask=x)
            }
        }
    }
}
