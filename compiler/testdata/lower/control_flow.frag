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
shader fragment separate=true
decl_var shader_in int32 n location=32 interp=flat
decl_var shader_out int32 sum location=4
decl_var function_temp int32 i
decl_var function_temp bool1 continued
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
        32   %18 = deref_var (var=i)
        32   %19 = @load_deref (%18)
        32   %27 = deref_var (var=continued)
        1    %28 = load_const (false)
        @store_deref (%27, %28) (wrmask=x)
        loop {
            32   %22 = load_const (1)
            1    %23 = ieq %19, %22
            if %23 {
                1    %30 = load_const (true)
                @store_deref (%27, %30) (wrmask=x)
                break
            }
            32   %33 = load_const (2)
            1    %34 = ieq %19, %33
            1    %35 = inot %34
            1    %36 = ior %23, %35
            if %36 {
                32   %40 = deref_var (var=sum)
                32   %41 = @load_deref (%40)
                32   %42 = load_const (1)
                32   %43 = iadd %41, %42
                @store_deref (%40, %43) (wrmask=x)
            }
            32   %45 = load_const (2)
            1    %46 = ieq %19, %45
            1    %47 = ior %36, %46
            if %47 {
                break
            }
            break
        }
        1    %53 = @load_deref (%27)
        if %53 {
            32   %57 = deref_var (var=i)
            32   %58 = @load_deref (%57)
            32   %59 = load_const (1)
            32   %60 = iadd %58, %59
            @store_deref (%57, %60) (wrmask=x)
            continue
        }
        32   %63 = deref_var (var=i)
        32   %64 = @load_deref (%63)
        32   %65 = load_const (1)
        32   %66 = iadd %64, %65
        @store_deref (%63, %66) (wrmask=x)
    }
    32   %68 = deref_var (var=n)
    32   %69 = @load_deref (%68)
    32   %70 = load_const (3)
    1    %71 = ilt %70, %69
    if %71 {
        32   %75 = deref_var (var=n)
        32   %76 = @load_deref (%75)
        32   %77 = iabs %76
        32   %78 = load_const (9)
        1    %79 = ilt %77, %78
    } else {
        1    %80 = load_const (false)
    }
    1    %81 = phi then: %79, else: %80
    if %81 {
        @discard ()
    }
}
