package script

import (
	"math"

	"nirlab/internal/machine"
)

// matrix is a 4x4 matrix, by columns.
type matrix [4][4]float32

var identity = matrix{{1, 0, 0, 0}, {0, 1, 0, 0}, {0, 0, 1, 0}, {0, 0, 0, 1}}

// projection is a projection matrix with its inverse.
type projection struct{ forward, inverse matrix }

// ortho returns what glOrtho makes, with depths from -1 to 1.
func ortho(left, right, bottom, top float32) projection {
	width, height := right-left, top-bottom
	sumX, sumY := right+left, top+bottom
	return projection{
		matrix{{2 / width, 0, 0, 0}, {0, 2 / height, 0, 0}, {0, 0, -1, 0}, {-sumX / width, -sumY / height, 0, 1}},
		matrix{{width / 2, 0, 0, 0}, {0, height / 2, 0, 0}, {0, 0, -1, 0}, {sumX / 2, sumY / 2, 0, 1}},
	}
}

// frustum returns what glFrustum makes.
func frustum(left, right, bottom, top, near, far float32) projection {
	x, y := 2*near/(right-left), 2*near/(top-bottom)
	a, b := (right+left)/(right-left), (top+bottom)/(top-bottom)
	c, d := -(far+near)/(far-near), -2*far*near/(far-near)
	return projection{
		matrix{{x, 0, 0, 0}, {0, y, 0, 0}, {a, b, c, -1}, {0, 0, d, 0}},
		matrix{{1 / x, 0, 0, 0}, {0, 1 / y, 0, 0}, {0, 0, 0, 1 / d}, {a / x, b / y, -1, c / d}},
	}
}

func (m matrix) transposed() (t matrix) {
	for column := range m {
		for row, value := range m[column] {
			t[row][column] = value
		}
	}
	return t
}

func (m matrix) times(vector [4]float32) (product [4]float32) {
	for row, values := range m.transposed() {
		product[row] = dot(values, vector)
	}
	return product
}

func (m matrix) words() []uint32 {
	var words []uint32
	for _, column := range m {
		for _, value := range column {
			words = append(words, math.Float32bits(value))
		}
	}
	return words
}

func dot(a, b [4]float32) (sum float32) {
	for i := range a {
		sum += float32(a[i] * b[i])
	}
	return sum
}

// setMatrices gives the compatibility uniforms their values. No command
// changes the model-view or the texture matrices.
func (r *runner) setMatrices(p projection) {
	r.projection = p
	set := func(name, index string, p projection) {
		r.resources.Uniforms[name+index] = p.forward.words()
		r.resources.Uniforms[name+"Transpose"+index] = p.forward.transposed().words()
		r.resources.Uniforms[name+"Inverse"+index] = p.inverse.words()
		r.resources.Uniforms[name+"InverseTranspose"+index] = p.inverse.transposed().words()
	}
	set("gl_ProjectionMatrix", "", p)
	set("gl_ModelViewProjectionMatrix", "", p)
	set("gl_ModelViewMatrix", "", projection{identity, identity})
	for unit := range textureCoordinates {
		set("gl_TextureMatrix", machine.Subscript(unit), projection{identity, identity})
	}
	one := math.Float32bits(1)
	r.resources.Uniforms["gl_NormalMatrix"] = []uint32{one, 0, 0, 0, one, 0, 0, 0, one}
}

func (r *runner) ortho(l *line) {
	box := [4]float32{0, float32(r.window.Size[0]), 0, float32(r.window.Size[1])}
	if l.more() {
		box = l.floats(4)
	}
	r.setMatrices(ortho(box[0], box[1], box[2], box[3]))
}

func (r *runner) frustum(l *line) {
	box, depths := l.floats(4), l.floats(2)
	r.setMatrices(frustum(box[0], box[1], box[2], box[3], depths[0], depths[1]))
}
