package endpoint

import (
	"os"
	"testing"

	"nirlab/lab/snapshot"
)

func TestShortLinksKeepTheirIDs(t *testing.T) {
	data, err := os.ReadFile("../snapshot/testdata/version-1.json")
	if err != nil {
		t.Fatal(err)
	}
	s, err := snapshot.Parse(data)
	if err != nil {
		t.Fatal(err)
	}
	if id := ID(s.JSON()); id != "mehx374oabxhwruzxdbmzw6n" || !isID(id) || isID(id+"\n") || isID("../"+id[3:]) {
		t.Errorf("the id is %s", id)
	}
}
