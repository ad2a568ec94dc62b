package state

import (
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"

	"nirlab/lab/snapshot"
	"nirlab/ui/internal/protocol"
)

// The keys of the browser's storage, and the format of its documents. See docs/page.md.
const (
	documentKey    = "nirlab.document."
	openKey        = "nirlab.open"
	baseKey        = "nirlab.base"
	baseTextKey    = "nirlab.base."
	themeKey       = "nirlab.theme"
	storageVersion = 2
)

type storedDocument struct {
	Version int `json:"version"`
	*Document
}

// uniqueName returns a name that no other tab makes. Later names sort later.
func uniqueName() string {
	return fmt.Sprintf("%d-%016x", now(), rand.Uint64())
}

// encode returns the document as the storage holds it, or nothing if it need not be stored.
func (d *Document) encode() string {
	if !d.holdsWork() {
		return ""
	}
	stored := *d
	if d.Origin != nil {
		stored.Origin = d.Origin.withoutBases()
	}
	return protocol.JSON(storedDocument{storageVersion, &stored})
}

func (o Origin) withoutBases() *Origin {
	o.Snapshot = new(*o.Snapshot)
	o.Snapshot.Experiment.Before.Base = ""
	o.Snapshot.Experiment.After.Base = ""
	return &o
}

// decode reads an entry of this format or an earlier one.
func decode(from entry) (d *Document, ok bool) {
	stored := storedDocument{Document: &Document{}}
	err := json.Unmarshal([]byte(from.value), &stored)
	d = stored.Document
	knownVersion := 1 <= stored.Version && stored.Version <= storageVersion
	hasSide := slices.Contains(protocol.Sides[:], d.RulesSide)
	wholeOrigin := d.Origin == nil || d.Origin.Snapshot != nil
	if err != nil || !knownVersion || !hasSide || !wholeOrigin {
		return nil, false
	}
	if stored.Version == 1 {
		d.migrateFrom1(from.key)
	}
	if d.Origin != nil && d.Bases == nil { // it was stored before there were bases
		d.Bases = &[2]string{}
	}
	d.saving = saving{entry: from, baseline: d.encode()}
	return d, d.ID != ""
}

// migrateFrom1 fills in what format 1 had elsewhere, or took for granted.
func (d *Document) migrateFrom1(key string) {
	d.ID = strings.TrimPrefix(key, documentKey)
	for _, side := range protocol.Sides {
		d.Settings[side] = snapshot.PinFirstTarget(d.Settings[side])
	}
	if d.Origin == nil {
		return
	}
	for _, side := range protocol.Sides {
		d.Origin.Settings[side] = snapshot.PinFirstTarget(d.Origin.Settings[side])
	}
	d.Title = d.Origin.Snapshot.Title
	d.Uniforms = uniformsOf(d.Origin.Snapshot.View)
}
