package fossil

import (
	"bytes"
	"encoding/binary"
	"encoding/json"
	"errors"
	"fmt"
	"math"

	"nirlab/internal/spirv"
)

type pipelineJSON struct {
	Stages []stageJSON `json:"stages"` // of a graphics pipeline
	Stage  *stageJSON  `json:"stage"`  // of a compute pipeline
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
	0x01: spirv.Vertex, 0x02: "TessellationControl", 0x04: "TessellationEvaluation", 0x08: "Geometry",
	0x10: spirv.Fragment, 0x20: spirv.Compute, 0x40: "Task", 0x80: "Mesh",
}

// Stages unpacks the pipeline's modules.
func (p Pipeline) Stages() ([]spirv.Stage, error) {
	described, err := p.describe()
	if err != nil {
		return nil, err
	}
	stages := make([]spirv.Stage, len(described))
	for i, stage := range described {
		model, known := stageModels[stage.Stage]
		if !known {
			return nil, p.entry.damaged(fmt.Errorf("there is no graphics or compute stage %#x", stage.Stage))
		}
		stages[i].Entry = spirv.EntryPoint{Model: model, Name: stage.Name}
		if stages[i].Specialization, err = stage.constants(); err != nil {
			return nil, p.entry.damaged(err)
		}
		if stages[i].Module, err = p.archive.module(stage.Module); err != nil {
			return nil, err
		}
	}
	return stages, nil
}

func (p Pipeline) describe() ([]stageJSON, error) {
	payload, err := p.entry.unpack()
	if err != nil {
		return nil, err
	}
	var document struct {
		Graphics map[string]pipelineJSON `json:"graphicsPipelines"`
		Compute  map[string]pipelineJSON `json:"computePipelines"`
	}
	if err := json.Unmarshal(bytes.TrimRight(payload, "\x00"), &document); err != nil {
		return nil, p.entry.damaged(err)
	}
	if stage := document.Compute[p.Hash].Stage; stage != nil {
		return []stageJSON{*stage}, nil
	}
	stages := document.Graphics[p.Hash].Stages
	if len(stages) == 0 || len(stages) > len(stageModels) {
		return nil, fmt.Errorf("the pipeline has %d shader stages", len(stages))
	}
	return stages, nil
}

// constants keeps the first word of each value: nirlab has no wider types.
func (s *stageJSON) constants() (map[uint32]uint32, error) {
	values, data := map[uint32]uint32{}, s.Specialization.Data
	for _, e := range s.Specialization.Entries {
		if uint64(e.Offset)+uint64(e.Size) > uint64(len(data)) {
			return nil, fmt.Errorf("specialization constant %d lies outside its data", e.ID)
		}
		var word [4]byte
		copy(word[:], data[e.Offset:e.Offset+e.Size])
		values[e.ID] = binary.LittleEndian.Uint32(word[:])
	}
	return values, nil
}

// module reads an entry that holds JSON, a NUL, and the words as varints.
func (a *Archive) module(hash string) (*spirv.Module, error) {
	e, found := a.modules[hash]
	if !found {
		return nil, fmt.Errorf("the archive lacks the pipeline's module %.16q", hash)
	}
	payload, err := e.unpack()
	if err != nil {
		return nil, err
	}
	_, varints, _ := bytes.Cut(payload, []byte{0})
	var words []uint32
	for len(varints) > 0 {
		word, length := binary.Uvarint(varints)
		if length <= 0 || word > math.MaxUint32 {
			return nil, e.damaged(errors.New("a word of its module is cut short or too large"))
		}
		words, varints = append(words, uint32(word)), varints[length:]
	}
	return spirv.FromWords(words)
}
