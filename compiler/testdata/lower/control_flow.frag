#version 330
flat in int n;
out int sum;
void main() {
	for (int i = 0; i < n; i++) {
		switch (i) {
		case 1: continue;
		default: sum++;
		case 2: break;
		}
	}
	if (n > 3 && abs(n) < 9) discard;
}
-- want --
nirlab-ir 1
shader fragment separate=true discard_leaves_loops=true
decl_var shader_in int32 n location=32 interp=flat
decl_var shader_out int32 sum location=4
decl_var function_temp int32 i
decl_var function_temp bool1 running
decl_var function_temp bool1 continued
decl_var shader_temp bool1 discarded { 0x0 }
impl main {
    32   %3 = deref_var (var=i)
    32   %4 = load_const (0)
    @store_deref (%3, %4) (wrmask=x)
    loop {
        32   %8 = deref_var (var=i)
        32   %9 = @load_deref (%8)
        32   %10 = deref_var (var=n)
        32   %11 = @load_deref (%10)
        1    %12 = ilt %9, %11
        1    %13 = inot %12
        if %13 {
            break
        }
        32   %18 = deref_var (var=running)
        1    %19 = load_const (true)
        @store_deref (%18, %19) (wrmask=x)
        32   %21 = deref_var (var=i)
        32   %22 = @load_deref (%21)
        32   %30 = deref_var (var=continued)
        1    %31 = load_const (false)
        @store_deref (%30, %31) (wrmask=x)
        loop {
            32   %25 = load_const (1)
            1    %26 = ieq %22, %25
            if %26 {
                1    %33 = load_const (true)
                @store_deref (%30, %33) (wrmask=x)
                break
            }
            32   %36 = load_const (2)
            1    %37 = ieq %22, %36
            1    %38 = inot %37
            1    %39 = ior %26, %38
            if %39 {
                32   %43 = deref_var (var=sum)
                32   %44 = @load_deref (%43)
                32   %45 = load_const (1)
                32   %46 = iadd %44, %45
                @store_deref (%43, %46) (wrmask=x)
            }
            32   %48 = load_const (2)
            1    %49 = ieq %22, %48
            1    %50 = ior %39, %49
            if %50 {
                break
            }
            break
        }
        1    %56 = @load_deref (%30)
        if %56 {
            32   %60 = deref_var (var=i)
            32   %61 = @load_deref (%60)
            32   %62 = load_const (1)
            32   %63 = iadd %61, %62
            @store_deref (%60, %63) (wrmask=x)
            1    %65 = load_const (false)
            @store_deref (%18, %65) (wrmask=x)
        }
        1    %67 = @load_deref (%18)
        if %67 {
            32   %71 = deref_var (var=i)
            32   %72 = @load_deref (%71)
            32   %73 = load_const (1)
            32   %74 = iadd %72, %73
            @store_deref (%71, %74) (wrmask=x)
            1    %76 = load_const (false)
            @store_deref (%18, %76) (wrmask=x)
        }
        32   %96 = deref_var (var=discarded)
        1    %97 = @load_deref (%96)
        if %97 {
            break
        }
    }
    32   %78 = deref_var (var=n)
    32   %79 = @load_deref (%78)
    32   %80 = load_const (3)
    1    %81 = ilt %80, %79
    if %81 {
        32   %85 = deref_var (var=n)
        32   %86 = @load_deref (%85)
        32   %87 = iabs %86
        32   %88 = load_const (9)
        1    %89 = ilt %87, %88
    } else {
        1    %90 = load_const (false)
    }
    1    %91 = phi then: %89, else: %90
    if %91 {
        32   %102 = deref_var (var=discarded)
        1    %103 = load_const (true)
        @store_deref (%102, %103) (wrmask=x)
        @discard ()
    }
}
