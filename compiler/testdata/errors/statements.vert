#version 330
int f() { }
void g() { return 1; }
void g() { }
void main() {
	if (1) break;
	discard;
	for (int i = 0; i < 2; i++) { int i; }
	switch (gl_VertexID) {
		g();
	case 1: continue;
	case 1:
	case gl_InstanceID:
	}
}
-- want --
2:5: error: 'f' must return int, and has no return statement
3:12: error: 'g' is void, so it cannot return a value
4:6: error: g() is already defined, on line 3
6:6: error: the condition must be bool, not int
6:9: error: break must be inside a loop or a switch
7:2: error: discard cannot be used in a vertex shader
8:36: error: 'i' is already declared, on line 8
10:3: error: a switch must start with a label
11:10: error: continue must be inside a loop
12:2: error: the switch already has this label, on line 11
12:2: error: the last label of a switch needs a statement after it
13:7: error: a case must be a constant expression
