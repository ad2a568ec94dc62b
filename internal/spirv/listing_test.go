package spirv_test

import (
	"errors"
	"slices"
	"strings"
	"testing"

	"nirlab/internal/limits"
	"nirlab/internal/spirv"
	"nirlab/internal/spirv/spirvtest"
)

func TestAListingLosesNothingAndStartsWithTheSource(t *testing.T) {
	words := spirvtest.Words(t, spirvtest.Fragment(`OpString 30 "naïve \"a\"\xff"
		OpSource 2 450 30 "one\r\ntw"
		OpSourceContinued "o\n"
		Op9999 0xffffffff`, "OpLine 30 3 0\nOpReturn"))
	module, err := spirv.FromWords(words)
	if err != nil {
		t.Fatal(err)
	}
	listing := spirv.Listing(spirv.Stage{Module: module})
	if !strings.HasPrefix(listing, "; one\n; two\n; line 3\nnirlab-spirv 1\n") || !spirv.IsListing(listing) ||
		!slices.Equal(spirvtest.Words(t, strings.ReplaceAll(listing, "\n", " \r\n")), words) {
		t.Error(listing)
	}
}

func TestSizeJustInsideAndOutside(t *testing.T) {
	const nop = 1 << 16
	words := spirvtest.Words(t, spirvtest.Fragment("", "OpReturn"))
	for room := limits.SourceBytes/4 - len(words); room > 0; room = limits.SourceBytes/4 - len(words) {
		instruction := make([]uint32, min(room, 1000))
		instruction[0] = uint32(len(instruction)) * nop
		words = append(words, instruction...)
	}
	if _, err := spirv.FromWords(words); err != nil {
		t.Error(err)
	}
	if _, err := spirv.FromWords(append(words, nop)); !errors.Is(err, spirv.ErrTooLarge) {
		t.Error(err)
	}
}

func TestInstructionsAreCounted(t *testing.T) {
	listing := spirvtest.Fragment("", "OpReturn")
	words := append(spirvtest.Words(t, listing), slices.Repeat([]uint32{1 << 16}, limits.Instructions)...)
	if _, err := spirv.FromWords(words); !errors.Is(err, spirv.ErrTooManyInstructions) {
		t.Error(err)
	}
	if _, err := spirv.ParseListing(listing + strings.Repeat("OpNop\n", limits.Instructions)); err == nil {
		t.Error("a listing passed the limit")
	}
}

func TestListingOfAnotherVersion(t *testing.T) {
	for head, want := range map[string]string{
		"nirlab-spirv 3": "from a newer nirlab",
		"nirlab-spirv x": "starts with",
		"nirlab-spirv":   "starts with",
	} {
		listing := strings.Replace(spirvtest.Fragment("", "OpReturn"), "nirlab-spirv 1", head, 1)
		_, err := spirv.ParseListing(listing)
		if !spirv.IsListing(listing) || err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: %v", head, err)
		}
	}
}
