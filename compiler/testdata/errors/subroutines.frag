#version 430
subroutine float Curve(float x);
subroutine uniform Curve curve, curves[2];
subroutine uniform float notAType;
subroutine Curve local;
subroutine(Curve) int wrongResult(float x) { return 1; }
subroutine(Missing) float unknownType(float x) { return x; }
subroutine(Curve) float noBody(float x);
in vec4 v;
void main() {
	float a = curve;
	curve(v);
	curves(1.0);
	curves[2](1.0);
	Curve(1.0);
}
-- want --
4:20: error: 'float' is not a subroutine type
5:1: error: a subroutine variable must be a global 'subroutine uniform'
6:12: error: wrongResult(float) does not have the parameters and the result of 'Curve'
7:12: error: 'Missing' is not a subroutine type
8:25: error: a function with subroutine types needs a body
11:12: error: the subroutine uniform 'curve' can only be called
12:2: error: the call curve(vec4) does not fit Curve(float)
13:2: error: 'curves' is an array, so a call needs an index
14:9: error: the index 2 is outside uint[2]
15:2: error: the function 'Curve' is not declared
