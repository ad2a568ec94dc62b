#version 120
uniform float a
uniform float b;
void main() {
	float c = (a + ;
	for (int i = 0; i < 2; i++ { c += 1.0; }
	int class;
	c = “1”;
	switch (1) { }
}
}
-- want --
2:15: error: expected ';' after 'a'
5:17: error: expected an expression, found ';'
6:29: error: expected ')', found '{'
7:6: error: 'class' is a reserved word
8:6: error: the curly quote “ (U+201C) cannot appear outside a comment: replace it with a plain ", or delete it
8:8: error: the curly quote ” (U+201D) cannot appear outside a comment: replace it with a plain ", or delete it
9:2: error: 'switch' needs GLSL 1.30 (this is GLSL 1.20)
11:1: error: this '}' closes nothing
