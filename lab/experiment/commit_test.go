package experiment

import "testing"

func TestCommitSubject(t *testing.T) {
	const mail = "From 1a2b Mon Sep 17\r\nDate: Tue\r\nSubject: [PATCH v2] nir: Fold a\r\n square root\r\n\r\nWhy.\r\n"
	for text, want := range map[string]string{
		mail:        "nir: Fold a square root",
		mail + mail: "",
		"commit 1a2b\nAuthor: A\nDate:   Tue\n\n    nir: Fold it\n\n    Why.\n": "nir: Fold it",
		"(('fneg', ('fneg', a)), a),\nDate: ":                                   "",
	} {
		if got := CommitSubject(text); got != want {
			t.Errorf("the subject of %q is %q, want %q", text, got, want)
		}
	}
}
