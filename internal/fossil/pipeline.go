package fossil

import (
	"bytes"
	"encoding/binary"
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"slices"
	"strconv"

	"nirlab/internal/limits"
	"nirlab/internal/spirv"
)

// mostStages counts the stages of graphics and compute.
const mostStages = 8

type pipelineJSON struct {
	// Stages are a graphics pipeline's. An array keeps a damaged list from taking memory.
	Stages [mostStages + 1]*stageJSON `json:"stages"`
	Stage  *stageJSON                 `json:"stage"` // of a compute pipeline

	Tessellation struct {
		PatchVertices uint32 `json:"patchControlPoints"`
	} `json:"tessellationState"`
	Dynamic struct {
		States []uint32 `json:"dynamicState"`
	} `json:"dynamicState"`
}

// dynamicPatchVertices is VK_DYNAMIC_STATE_PATCH_CONTROL_POINTS_EXT.
const dynamicPatchVertices = 1000377000

func (p *pipelineJSON) stages() []*stageJSON {
	return slices.DeleteFunc(append(p.Stages[:], p.Stage), func(stage *stageJSON) bool { return stage == nil })
}

// patchVertices returns the size of a patch, or 0 if the pipeline leaves it to the draw.
func (p *pipelineJSON) patchVertices() uint32 {
	if slices.Contains(p.Dynamic.States, dynamicPatchVertices) {
		return 0
	}
	return p.Tessellation.PatchVertices
}

type stageJSON struct {
	Name           string `json:"name"`
	Module         string `json:"module"`
	Stage          uint32 `json:"stage"`
	Specialization struct {
		Data    []byte `json:"data"`
		Entries []struct {
			Offset uint32 `json:"offset"`
			Size   uint32 `json:"size"`
			ID     uint32 `json:"constantID"`
		} `json:"mapEntries"`
	} `json:"specializationInfo"`
}

// stageModels has the execution model of each VkShaderStageFlagBits.
var stageModels = map[uint32]spirv.Model{
	0x01: spirv.Vertex, 0x02: spirv.TessControl, 0x04: spirv.TessEval, 0x08: spirv.Geometry,
	0x10: spirv.Fragment, 0x20: spirv.Compute, 0x40: spirv.Task, 0x80: spirv.Mesh,
}

// Stages unpacks the pipeline's modules.
func (p Pipeline) Stages() ([]spirv.Stage, error) {
	payload, err := p.entry.unpack(p.archive.file)
	if err != nil {
		return nil, err
	}
	pipeline, err := p.entry.describe(payload)
	if err != nil {
		return nil, err
	}
	described := pipeline.stages()
	stages := make([]spirv.Stage, len(described))
	room := spirv.PipelineWords
	instructions := 0
	for i, stage := range described {
		model, known := stageModels[stage.Stage]
		if !known {
			return nil, p.entry.damaged(fmt.Errorf("there is no graphics or compute stage %#x", stage.Stage))
		}
		stages[i].Entry = spirv.EntryPoint{Model: model, Name: stage.Name}
		if model == spirv.TessControl {
			stages[i].PatchVertices = pipeline.patchVertices()
		}
		stages[i].Specialization, err = stage.constants()
		if err != nil {
			return nil, p.entry.damaged(err)
		}
		words, err := p.archive.module(stage.Module)
		if err != nil {
			return nil, err
		}
		room -= len(words)
		if room < 0 {
			return nil, spirv.ErrPipelineTooLarge
		}
		stages[i].Module, err = spirv.FromWords(words)
		if err != nil {
			return nil, err
		}
		instructions += len(stages[i].Module.Instructions)
		if instructions > limits.Instructions {
			return nil, spirv.ErrTooManyInstructions
		}
	}
	return stages, nil
}

// describe reads the payload of a pipeline's entry.
func (e entry) describe(payload []byte) (*pipelineJSON, error) {
	var document struct {
		Graphics map[string]json.RawMessage `json:"graphicsPipelines"`
		Compute  map[string]json.RawMessage `json:"computePipelines"`
	}
	if err := json.Unmarshal(bytes.TrimRight(payload, "\x00"), &document); err != nil {
		return nil, e.damaged(err)
	}
	byHash := document.Graphics
	if e.tag == tagCompute {
		byHash = document.Compute
	}
	text, found := byHash[fmt.Sprintf("%016x", e.hash)]
	if !found {
		return nil, e.damaged(errors.New("it does not describe the pipeline of its hash"))
	}
	var pipeline pipelineJSON
	if err := json.Unmarshal(text, &pipeline); err != nil {
		return nil, e.damaged(err)
	}
	if len(pipeline.stages()) > mostStages {
		return nil, e.damaged(fmt.Errorf("the pipeline has more than %d shader stages", mostStages))
	}
	return &pipeline, nil
}

func (e entry) hasNoStage(payload []byte) bool {
	pipeline, err := e.describe(payload)
	return err == nil && len(pipeline.stages()) == 0
}

// modulesNamedIn finds the hashes of a pipeline's modules. It is far quicker than decoding the JSON.
func modulesNamedIn(payload []byte) (hashes []uint64) {
	for {
		_, rest, found := bytes.Cut(payload, []byte(`"module"`))
		if !found {
			return hashes
		}
		payload = bytes.TrimLeft(rest, ": \t\r\n\"")
		if hash, err := strconv.ParseUint(string(payload[:min(hashDigits, len(payload))]), 16, 64); err == nil {
			hashes = append(hashes, hash)
		}
	}
}

// constants returns the values of the specialization constants, zero-extended.
func (s *stageJSON) constants() (map[uint32]uint64, error) {
	values := map[uint32]uint64{}
	data := s.Specialization.Data
	for _, e := range s.Specialization.Entries {
		if uint64(e.Offset)+uint64(e.Size) > uint64(len(data)) {
			return nil, fmt.Errorf("specialization constant %d lies outside its data", e.ID)
		}
		var value [8]byte
		copy(value[:], data[e.Offset:e.Offset+e.Size])
		values[e.ID] = binary.LittleEndian.Uint64(value[:])
	}
	return values, nil
}

// module reads an entry that holds JSON, a NUL, and the words as varints.
func (a *Archive) module(name string) ([]uint32, error) {
	hash, err := strconv.ParseUint(name, 16, 64)
	e, found := a.modules[hash]
	if err != nil || !found {
		return nil, fmt.Errorf("the archive lacks the pipeline's module %.16q", name)
	}
	payload, err := e.unpack(a.file)
	if err != nil {
		return nil, err
	}
	_, varints, _ := bytes.Cut(payload, []byte{0})
	const mostWords = limits.SourceBytes / 4
	words := make([]uint32, 0, min(len(varints), mostWords))
	for len(varints) > 0 {
		if len(words) == mostWords {
			return nil, spirv.ErrTooLarge
		}
		word, length := binary.Uvarint(varints)
		if length <= 0 || word > math.MaxUint32 {
			return nil, e.damaged(errors.New("a word of its module is cut short or too large"))
		}
		words = append(words, uint32(word))
		varints = varints[length:]
	}
	return words, nil
}
