package fossil

import (
	"bytes"
	"compress/zlib"
	"encoding/binary"
	"errors"
	"fmt"
	"hash/crc32"
	"io"
	"slices"
	"strings"
	"testing"

	"nirlab/internal/limits"
	"nirlab/internal/spirv"
	"nirlab/internal/spirv/spirvtest"
)

func appendEntry(data []byte, tag, hash int, format uint32, size int, stored []byte) []byte {
	data = fmt.Appendf(data, "%024x%016x", tag, hash)
	for _, field := range []uint32{uint32(len(stored)), format, 0, uint32(size)} {
		data = binary.LittleEndian.AppendUint32(data, field)
	}
	if format == formatZlib {
		binary.LittleEndian.PutUint32(data[len(data)-8:], crc32.ChecksumIEEE(stored))
	}
	return append(data, stored...)
}

func read(data []byte) (*Archive, error) {
	return Read(io.NewSectionReader(bytes.NewReader(data), 0, int64(len(data))), limits.CorpusFiles)
}

// archiveOf returns an archive of one module and some pipelines that specialize it.
func archiveOf(tb testing.TB, pipelines int, format uint32) []byte {
	tb.Helper()
	data := []byte(magic + "\x06")
	add := func(tag, hash int, payload []byte) {
		stored := payload
		if format == formatZlib {
			var packed bytes.Buffer
			writer := zlib.NewWriter(&packed)
			if _, err := writer.Write(payload); err != nil || writer.Close() != nil {
				tb.Fatal(err)
			}
			stored = packed.Bytes()
		}
		data = appendEntry(data, tag, hash, format, len(payload), stored)
	}
	module := []byte("{}\x00")
	for _, word := range spirvtest.Words(tb, spirvtest.Fragment("", "OpReturn")) {
		module = binary.AppendUvarint(module, uint64(word))
	}
	add(tagModule, 1, module)
	const pipeline = `{"graphicsPipelines":{"%016x":{"stages":[{
			"name":"main","module":"0000000000000001","stage":16,
			"specializationInfo":{"data":"AAAAAAAAAD8=","mapEntries":[{"offset":4,"size":4,"constantID":9}]}}]}}}`
	for hash := range pipelines {
		add(tagGraphics, hash, fmt.Appendf(nil, pipeline, hash))
	}
	return data
}

func TestPipelinesHaveTheirModulesAndSpecialization(t *testing.T) {
	for _, format := range []uint32{formatRaw, formatZlib} {
		archive, err := read(archiveOf(t, 2, format))
		if err != nil || len(archive.Pipelines) != 2 || archive.Warning != "" {
			t.Fatal(archive, err)
		}
		stages, err := archive.Pipelines[1].Stages()
		const want = "entry Fragment \"main\"\nspecialize 9 0x3f000000\nOpCapability 1\n"
		if listing := spirv.Listing(stages...); err != nil || !strings.Contains(listing, want) {
			t.Error(listing, err)
		}
	}
}

func TestACutArchiveKeepsWhatCameBefore(t *testing.T) {
	whole, firstEnds := archiveOf(t, 2, formatZlib), len(archiveOf(t, 1, formatZlib))
	warning := fmt.Sprint("cut short in the entry at byte ", firstEnds)
	for length := firstEnds + 1; length < len(whole); length++ {
		archive, err := read(whole[:length])
		if err != nil || len(archive.Pipelines) != 1 || !strings.Contains(archive.Warning, warning) {
			t.Fatal(length, archive, err)
		}
	}
}

func TestADamagedEntryFailsOnlyItsPipeline(t *testing.T) {
	data := archiveOf(t, 2, formatZlib)
	data[len(data)-1]++
	archive, err := read(data)
	if err != nil {
		t.Fatal(err)
	}
	_, first := archive.Pipelines[0].Stages()
	_, second := archive.Pipelines[1].Stages()
	if first != nil || second == nil || !strings.Contains(second.Error(), "checksum") {
		t.Error(first, second)
	}
}

func TestUnpackedSizeJustInsideAndOutside(t *testing.T) {
	for extra, wantError := range []bool{false, true} {
		data := appendEntry([]byte(magic+"\x06"), tagModule, 1, formatZlib, limits.CorpusBytes+extra, nil)
		if _, err := read(data); (err != nil) != wantError {
			t.Errorf("%d bytes past the limit: %v", extra, err)
		}
	}
}

func readAll(data []byte) (listings []string) {
	if archive, err := read(data); err == nil {
		for _, pipeline := range archive.Pipelines {
			if stages, err := pipeline.Stages(); err == nil {
				listings = append(listings, spirv.Listing(stages...))
			}
		}
	}
	return listings
}

func BenchmarkRead(b *testing.B) {
	for _, pipelines := range []int{1000, 10000} {
		data := archiveOf(b, pipelines, formatZlib)
		b.Run(fmt.Sprint(pipelines), func(b *testing.B) {
			for b.Loop() {
				readAll(data)
			}
		})
	}
}

func FuzzRead(f *testing.F) {
	f.Add(archiveOf(f, 2, formatRaw))
	f.Add(archiveOf(f, 1, formatZlib))
	f.Fuzz(func(t *testing.T, data []byte) {
		listings := readAll(data)
		if slices.ContainsFunc(listings, func(text string) bool { return !spirv.IsListing(text) }) {
			t.Error(listings)
		}
	})
}

func TestEntriesThatGiveNoProgramAreListed(t *testing.T) {
	data := archiveOf(t, 1, formatRaw)
	add := func(tag, hash int, payload string) {
		data = appendEntry(data, tag, hash, formatRaw, len(payload), []byte(payload))
	}
	const tagSampler = 1
	add(tagSampler, 2, "{}")
	add(tagModule, 3, "")
	add(tagRayTracing, 4, `{"raytracingPipelines":{"0000000000000004":{"stages":[{"module": "0000000000000003"}]}}}`)
	add(tagGraphics, 5, `{"graphicsPipelines":{"0000000000000005":{}}}`)
	add(lastKnownTag+1, 6, "")
	add(tagModule, 7, "")
	archive, err := read(data)
	if err != nil || len(archive.Pipelines) != 1 || len(archive.Others) != 4 {
		t.Fatal(archive, err)
	}
	for i, want := range []string{"ray-tracing", "library", "does not know", "no pipeline"} {
		if other := archive.Others[i]; other.Hash != uint64(4+i) || !strings.Contains(other.Cause, want) {
			t.Errorf("got %v, want %q", other, want)
		}
	}
}

func TestEntriesAreCountedAsTheyAreRead(t *testing.T) {
	data := archiveOf(t, 2, formatRaw)
	for room, want := range map[int]error{3: nil, 2: ErrTooManyEntries} {
		file := io.NewSectionReader(bytes.NewReader(data), 0, int64(len(data)))
		if _, err := Read(file, room); !errors.Is(err, want) {
			t.Errorf("with room for %d: %v", room, err)
		}
	}
}

func TestAPipelinesModulesAreCountedTogether(t *testing.T) {
	const stage = `{"name":"main","module":"0000000000000001","stage":16}`
	for want, code := range map[error]string{
		spirv.ErrTooManyInstructions: strings.Repeat("OpNop\n", limits.Instructions/3),
		spirv.ErrPipelineTooLarge:    strings.Repeat("OpNop"+strings.Repeat(" 0", 50_000)+"\n", 15),
	} {
		module := []byte("{}\x00")
		for _, word := range spirvtest.Words(t, spirvtest.Fragment("", code)) {
			module = binary.AppendUvarint(module, uint64(word))
		}
		pipeline := `{"graphicsPipelines":{"0000000000000002":{"stages":[` + stage + "," + stage + "," + stage + "]}}}"
		data := appendEntry([]byte(magic+"\x06"), tagModule, 1, formatRaw, len(module), module)
		archive, err := read(appendEntry(data, tagGraphics, 2, formatRaw, len(pipeline), []byte(pipeline)))
		if err != nil {
			t.Fatal(err)
		}
		if _, err := archive.Pipelines[0].Stages(); !errors.Is(err, want) {
			t.Errorf("got %v, want %v", err, want)
		}
	}
}

func TestTheSizeOfAPatchIsReadUnlessItIsDynamic(t *testing.T) {
	const pipeline = `{"graphicsPipelines":{"0000000000000007":{"tessellationState":{"patchControlPoints":4},
		"dynamicState":{"dynamicState":[%d]},"stages":[{"name":"main","module":"0000000000000001","stage":2}]}}}`
	for dynamic, want := range map[int]uint32{0: 4, dynamicPatchVertices: 0} {
		payload := fmt.Appendf(nil, pipeline, dynamic)
		archive, err := read(appendEntry(archiveOf(t, 0, formatRaw), tagGraphics, 7, formatRaw, len(payload), payload))
		if err != nil {
			t.Fatal(err)
		}
		stages, err := archive.Pipelines[0].Stages()
		if err != nil {
			t.Fatal(err)
		}
		again, err := spirv.ParseListing(spirv.Listing(stages...))
		if err != nil || again[0].PatchVertices != want {
			t.Errorf("with the dynamic state %d: got %v, %v, want patches of %d", dynamic, again, err, want)
		}
	}
}
