package scalar

import (
	"sync"

	"nirlab/internal/backend"
	"nirlab/internal/ir"
	"nirlab/internal/machine"
)

// A control program depends on the domain and on the size of the input patch, which OpenGL only tells at a draw.
// Until then the driver guesses, and its log counts that program. A draw that the guess does not suit compiles again.

// patchKey is what a control program is compiled for.
type patchKey struct {
	domain   ir.Primitive
	vertices int32
}

// guessPatches returns the key of the program that is counted. [Mesa]
func guessPatches(shader *ir.Shader) patchKey {
	key := patchKey{domain: ir.Triangles, vertices: shader.VerticesOut}
	if shader.Vulkan && shader.Input != ir.NoPrimitive {
		key.domain = shader.Input
	}
	if shader.Vulkan && shader.VerticesIn != 0 {
		key.vertices = shader.VerticesIn
	}
	return key
}

// apply returns a shader that shares its instructions with the given one.
func (key patchKey) apply(shader *ir.Shader) *ir.Shader {
	keyed := *shader
	keyed.Input = key.domain
	keyed.VerticesIn = key.vertices
	return &keyed
}

// recipe is all that it takes to compile a control shader again.
type recipe struct {
	backend Backend
	shader  *ir.Shader
	config  backend.Config
}

// keyFor returns the key for a draw's patches. It is the guess wherever that gives the right result.
func (r *recipe) keyFor(vertices int32) patchKey {
	key := guessPatches(r.shader)
	if r.shader.Input != ir.NoPrimitive {
		key.domain = r.shader.Input
	}
	lacksHandles := r.backend.Target.Release.Selection.MultiPatch && vertices > key.vertices
	if lacksHandles || r.shader.Contains(ir.OpLoadPatchVerticesIn) {
		key.vertices = vertices
	}
	return key
}

// final returns the executor of the finished program for a key.
func (r *recipe) final(key patchKey) (machine.Executor, error) {
	variants, err := r.backend.variants(key.apply(r.shader), r.config, nil)
	if err != nil {
		return nil, err
	}
	return variants[0].Executor(), nil
}

// afterStep returns a function like final, for the program as some run of a pass leaves it, or else as its last does.
func (r *recipe) afterStep(pass string, run int) func(patchKey) (machine.Executor, error) {
	return func(key patchKey) (executor machine.Executor, err error) {
		again := *r
		runs := 0
		again.config.Observe = func(step backend.Step) {
			if step.Pass == pass && runs < run {
				runs++
				executor, err = step.Executor()
			}
		}
		if finished, failure := again.final(key); runs == 0 {
			return finished, failure
		}
		return executor, err
	}
}

// patchExecutor gives each draw to the program for its key.
type patchExecutor struct {
	machine.Executor // for the guess
	recipe           *recipe
	compile          func(patchKey) (machine.Executor, error)

	mutex    sync.Mutex
	compiled map[patchKey]machine.Executor
}

// executor returns guessed itself for the other stages, which have no recipe.
func (r *recipe) executor(guessed machine.Executor, compile func(patchKey) (machine.Executor, error)) machine.Executor {
	if r == nil {
		return guessed
	}
	compiled := map[patchKey]machine.Executor{guessPatches(r.shader): guessed}
	return &patchExecutor{Executor: guessed, recipe: r, compile: compile, compiled: compiled}
}

// ShadePatches compiles the program for the patches, unless an earlier draw has.
func (e *patchExecutor) ShadePatches(b *machine.Bindings, patches []machine.Patch) error {
	if len(patches) == 0 {
		return nil
	}
	executor, err := e.executorFor(int32(len(patches[0].In)))
	if err != nil {
		return err
	}
	return executor.ShadePatches(b, patches)
}

func (e *patchExecutor) executorFor(vertices int32) (executor machine.Executor, err error) {
	e.mutex.Lock()
	defer e.mutex.Unlock()
	key := e.recipe.keyFor(vertices)
	if e.compiled[key] == nil {
		e.compiled[key], err = e.compile(key)
	}
	return e.compiled[key], err
}
