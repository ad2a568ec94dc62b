#version 430
layout(local_size_x = 4) in;
layout(std140, row_major) uniform U { bool flag; mat2x3 m; } u[2];
layout(std430, binding = 3) buffer B { uvec2 pair; float rest[]; };
layout(binding = 1, offset = 8) uniform atomic_uint counter;
layout(r32i) uniform iimage2D picture;
shared bool seen;
void main() {
	seen = u[1].flag;
	barrier();
	pair[gl_LocalInvocationIndex] = atomicCounterIncrement(counter);
	imageAtomicMax(picture, ivec2(0), rest.length());
}
-- want --
nirlab-ir 1
shader compute separate=true local_size_x=4 local_size_y=1 local_size_z=1
decl_type t1 vector float32x3 stride=16
decl_type t2 array t1 len=2 stride=4 matrix=true
decl_type t3 struct { 0: bool32 flag, 16: t2 m } block=true
decl_type t4 array t3 len=2
decl_var ubo t4 U unit=1
decl_type t5 array float32 stride=4
decl_type t6 struct { 0: uint32x2 pair, 8: t5 rest } block=true
decl_var ssbo t6 B binding=3
decl_var ssbo uint32 counter offset=8 unit=1 binding=1 counter=true
decl_type t7 image r32i dim=2d kind=int
decl_var image t7 picture
decl_var shared bool32 seen
impl main {
    32   %3 = deref_var (var=seen)
    32   %4 = deref_var (var=U)
    32   %5 = load_const (1)
    32   %6 = deref_array %4, %5
    32   %7 = deref_struct %6 (field=0)
    32   %8 = @load_deref (%7)
    32   %9 = load_const (0)
    1    %10 = ine %8, %9
    32   %11 = b2i32 %10
    @store_deref (%3, %11) (wrmask=x)
    @memory_barrier () (memory=shared)
    @control_barrier ()
    32   %15 = deref_var (var=B)
    32   %16 = deref_struct %15 (field=0)
    32   %17 = @load_local_invocation_index ()
    32   %18 = deref_var (var=counter)
    32   %19 = load_const (1)
    32   %20 = @deref_atomic (%18, %19) (atomic_op=iadd)
    32   %21 = deref_array %16, %17
    @store_deref (%21, %20) (wrmask=x)
    32   %23 = deref_var (var=picture)
    32   %24 = deref_var (var=B)
    32   %25 = deref_struct %24 (field=1)
    32   %26 = @deref_buffer_array_length (%25)
    32   %27 = load_const (0)
    32x2 %28 = mov %27.xx
    32   %29 = load_const (0)
    32   %30 = @image_atomic (%23, %28, %29, %26) (dim=2d, atomic_op=imax)
}
