package compiler

import (
	"fmt"
	"path"
	"slices"
	"strings"
	"sync"

	"nirlab/compiler/internal/glsl"
	"nirlab/compiler/internal/glsl/check"
	"nirlab/compiler/internal/glsl/lang"
	"nirlab/compiler/internal/glsl/preprocess"
	"nirlab/compiler/internal/glsl/tree"
	"nirlab/compiler/internal/glsl/types"
)

// A Minecraft shader pack is read as Iris does with its default options, on Mesa's Intel driver.
// The names are those under "Standard Macros" in OptiFine's shaders.txt, and Iris's additions.

const (
	minecraftSettings = `MC_VERSION=12101 MC_GL_VERSION=460 MC_GLSL_VERSION=460
		MC_OS_LINUX MC_GL_VENDOR_INTEL MC_GL_RENDERER_MESA
		MC_NORMAL_MAP MC_SPECULAR_MAP MC_RENDER_QUALITY=1.0 MC_SHADOW_QUALITY=1.0 MC_HAND_DEPTH=0.125 MC_MIPMAP_LEVEL=4
		IS_IRIS IRIS_VERSION=10800 IRIS_TAG_SUPPORT=2 MAX_COLOR_BUFFERS=16`
	renderStages = `NONE SKY SUNSET CUSTOM_SKY SUN MOON STARS VOID
		TERRAIN_SOLID TERRAIN_CUTOUT_MIPPED TERRAIN_CUTOUT ENTITIES BLOCK_ENTITIES DESTROY OUTLINE DEBUG HAND_SOLID
		TERRAIN_TRANSLUCENT TRIPWIRE PARTICLES CLOUDS RAIN_SNOW WORLD_BORDER HAND_TRANSLUCENT`
	biomeCategories = `NONE TAIGA EXTREME_HILLS JUNGLE MESA PLAINS SAVANNA ICY THE_END
		BEACH FOREST OCEAN DESERT RIVER SWAMP MUSHROOM NETHER`
	distantBlocks = `UNKNOWN LEAVES STONE WOOD METAL DIRT LAVA DEEPSLATE
		SNOW SAND TERRACOTTA NETHER_STONE WATER GRASS AIR ILLUMINATED`
)

var minecraftMacros = sync.OnceValue(func() preprocess.Defines {
	lines := strings.Fields(minecraftSettings)
	enumerate := func(prefix, names string) {
		for number, name := range strings.Fields(names) {
			lines = append(lines, fmt.Sprint(prefix, name, "=", number))
		}
	}
	enumerate("MC_RENDER_STAGE_", renderStages)
	enumerate("PPT_", "NONE RAIN SNOW")
	enumerate("CAT_", biomeCategories)
	enumerate("DH_BLOCK_", distantBlocks)
	for _, extension := range (lang.Version{Number: 460}).Extensions() {
		lines = append(lines, "MC_"+extension)
	}
	return preprocess.StandardDefines(lines...)
})

// isMinecraft goes by the words too, since a pasted source has no name. iOS has the same extensions, but no #version.
func (f *glslFile) isMinecraft() bool {
	if slices.Contains([]string{".vsh", ".fsh", ".csh"}, fileExtension(f.name)) && f.words.version != "" {
		return true
	}
	return slices.ContainsFunc(f.words.order, func(word string) bool {
		isStandardMacro := strings.HasPrefix(word, "MC_") && minecraftMacros().Has(word)
		return isStandardMacro || strings.HasPrefix(word, "gbufferModelView")
	})
}

func (f *glslFile) inMinecraft() glsl.Source {
	source := supply(f.source, minecraftMacros())
	// The programs named dh_ are compiled only beside the mod Distant Horizons.
	if strings.HasPrefix(path.Base(f.name), "dh_") {
		source = supply(source, preprocess.StandardDefines("DISTANT_HORIZONS"))
	}
	source.Host.Variables = []check.Supplied{
		{Name: "dhMaterialId", Storage: tree.Input, Types: []*types.Type{types.IntType}},
	}
	return source
}
