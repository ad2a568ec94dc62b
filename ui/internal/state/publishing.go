package state

import (
	"encoding/hex"
	"hash/fnv"
	"slices"

	"nirlab/lab/snapshot"
)

// Publication is a short link. The endpoint lists none, so one that the page forgot would be lost.
type Publication struct {
	Link    string `json:"link"`
	Heading string `json:"heading"`
	// Digest tells whether the link is to the snapshot at hand.
	Digest string `json:"digest"`
}

// Post is a snapshot for the endpoint. The answer comes with its digest.
type Post struct{ Digest, JSON string }

// post is what is needed to file the endpoint's answer, whatever the user has done meanwhile.
type post struct {
	document *Document
	heading  string
}

func digestOf(shared *snapshot.Snapshot) string { return digestOfBytes(shared.JSON()) }

func digestOfBytes(data []byte) string {
	hash := fnv.New128a()
	hash.Write(data)
	return hex.EncodeToString(hash.Sum(nil))
}

func (d *Document) remember(p Publication) {
	if !slices.ContainsFunc(d.Published, func(known Publication) bool { return known.Link == p.Link }) {
		d.Published = append(d.Published, p)
		d.saving.due = true
	}
}

func (s *State) publish() {
	offer := s.Offer()
	digest := digestOf(offer.Snapshot)
	s.posts[digest] = post{s.Open, offer.Heading()}
	s.Outbox.Post = &Post{digest, string(offer.JSON())}
	s.Sharing.Refusal = ""
}

func (s *State) published(digest, link string) {
	answered, found := s.posts[digest]
	if !found {
		return
	}
	delete(s.posts, digest)
	d, found := s.document(answered.document.ID)
	if !found {
		d = s.Open
	}
	d.remember(Publication{link, answered.heading, digest})
	if s.Sharing == nil || d != s.Open {
		s.notify("Published as " + link + ". The share dialog of " + d.Name + " lists it.")
	}
}

func (s *State) notPublished(digest, reason string) {
	delete(s.posts, digest)
	if s.Sharing == nil {
		s.notify("There is no short link: " + reason + ".")
	} else {
		s.Sharing.Refusal = reason
	}
}
