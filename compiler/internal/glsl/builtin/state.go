package builtin

import (
	"strings"

	"nirlab/compiler/internal/glsl/lang"
	"nirlab/compiler/internal/glsl/types"
)

//go:noinline
func (d declarer) uniforms(t *types.Type, names ...string) {
	for _, name := range names {
		d.add(Variable{Name: name, Type: t, Class: Uniform})
	}
}

// structure builds a struct from members written as "vec4 a b; float c".
func structure(name, members string) *types.Type {
	var fields []types.Field
	for declaration := range strings.SplitSeq(members, ";") {
		words := strings.Fields(declaration)
		for _, member := range words[1:] {
			fields = append(fields, types.Field{Name: member, Type: types.Named(words[0]), Offset: -1})
		}
	}
	return types.StructOf(name, fields)
}

// Struct returns the type of built-in uniforms that has the name, or nil.
func Struct(name string) *types.Type {
	for _, list := range variables() {
		if list[0].Class != Uniform {
			continue
		}
		if t := list[0].Type.Innermost(); t.Kind == types.Struct && t.Name == name {
			return t
		}
	}
	return nil
}

// declareState adds the uniforms that mirror OpenGL's fixed-function state.
func declareState(d declarer) {
	d.uniforms(structure("gl_DepthRangeParameters", "float near far diff"), "gl_DepthRange")

	d = d.with(lang.Desktop)
	mat4 := types.Matrix(4, 4)
	for _, form := range []string{"", "Inverse", "Transpose", "InverseTranspose"} {
		d.uniforms(mat4, "gl_ModelViewMatrix"+form, "gl_ProjectionMatrix"+form, "gl_ModelViewProjectionMatrix"+form)
		d.uniforms(types.ArrayOf(mat4, maxTextureCoords), "gl_TextureMatrix"+form)
	}
	d.uniforms(types.Matrix(3, 3), "gl_NormalMatrix")
	d.uniforms(floatType, "gl_NormalScale")
	d.uniforms(types.ArrayOf(vec4Type, MaxDistances), "gl_ClipPlane")
	d.uniforms(types.ArrayOf(vec4Type, maxTextureCoords), "gl_TextureEnvColor",
		"gl_EyePlaneS", "gl_EyePlaneT", "gl_EyePlaneR", "gl_EyePlaneQ",
		"gl_ObjectPlaneS", "gl_ObjectPlaneT", "gl_ObjectPlaneR", "gl_ObjectPlaneQ")

	point := structure("gl_PointParameters", `float size sizeMin sizeMax fadeThresholdSize
		distanceConstantAttenuation distanceLinearAttenuation distanceQuadraticAttenuation`)
	d.uniforms(point, "gl_Point")
	d.uniforms(structure("gl_FogParameters", "vec4 color; float density start end scale"), "gl_Fog")
	declareLighting(d)
}

func declareLighting(d declarer) {
	material := structure("gl_MaterialParameters", "vec4 emission ambient diffuse specular; float shininess")
	d.uniforms(material, "gl_FrontMaterial", "gl_BackMaterial")
	source := structure("gl_LightSourceParameters", `vec4 ambient diffuse specular position halfVector;
		vec3 spotDirection; float spotExponent spotCutoff spotCosCutoff
		constantAttenuation linearAttenuation quadraticAttenuation`)
	d.uniforms(types.ArrayOf(source, maxLights), "gl_LightSource")
	d.uniforms(structure("gl_LightModelParameters", "vec4 ambient"), "gl_LightModel")
	modelProducts := structure("gl_LightModelProducts", "vec4 sceneColor")
	d.uniforms(modelProducts, "gl_FrontLightModelProduct", "gl_BackLightModelProduct")
	products := structure("gl_LightProducts", "vec4 ambient diffuse specular")
	d.uniforms(types.ArrayOf(products, maxLights), "gl_FrontLightProduct", "gl_BackLightProduct")
}
