package state

import (
	"path"
	"strings"

	"nirlab/internal/switches"
	"nirlab/lab/snapshot"
	"nirlab/ui/internal/protocol"
)

// The actions that open snapshots and share them.
const (
	OpenLink      Action = "open-link"   // value: the fragment of a full link
	OpenStored    Action = "open-stored" // value: the JSON behind a short link
	RunEmbed      Action = "run-embed"
	Share         Action = "share"
	CloseShare    Action = "close-share"
	ShowShare     Action = "share-tab"      // tab
	SetTitle      Action = "title"          // value
	SetEmbedPane  Action = "embed-pane"     // pane, on or off
	SetEmbedTheme Action = "embed-theme"    // value
	SetEditable   Action = "embed-editable" // value: on or off
	Download      Action = "download"       // extension
	Publish       Action = "publish"
	Published     Action = "published"     // value: the short link
	NotPublished  Action = "not-published" // value: why
)

// The tabs of the share dialog.
const (
	LinkTab     Tab = "link"
	MarkdownTab Tab = "markdown"
	FilesTab    Tab = "files"
	EmbedTab    Tab = "embed"
)

// Site is where links lead.
type Site struct {
	// URL is the public address of the site's folder.
	URL string
	// Loopback is set if that address means another machine to everyone else.
	Loopback bool
	// Static is set once the site is known to have no snapshot endpoint.
	Static bool
}

// Sharing is the share dialog.
type Sharing struct {
	Tab   Tab
	Title string
	Embed *Embed
	// Publishing is set while the endpoint has yet to answer, and Refusal says why it gave no short link.
	Publishing bool
	Refusal    string

	// shortLink is the link to the snapshot whose JSON is published.
	published, shortLink string
}

// File is something for the browser to save.
type File struct{ Name, Content string }

// Outbox holds what the page is to do once, and clear.
type Outbox struct {
	// Locate asks for the site's public address.
	Locate bool
	// Post is a snapshot for the endpoint.
	Post string
	File *File
}

// updateSharing takes an action, and reports whether that is all that it calls for.
func (s *State) updateSharing(action Action, target, value string) bool {
	switch action {
	case ReadingFolder, PickShaders, PickLogs:
		return s.Embed != nil // an embed has one document, and takes no files
	case OpenFile:
		if s.Embed != nil {
			return true
		}
		if !strings.EqualFold(path.Ext(target), ".json") {
			return false
		}
		shared, err := parseSnapshotFile(value)
		s.arrive(target, shared, err)
	case OpenLink, OpenStored:
		parse := snapshot.ParseLink
		if action == OpenStored {
			parse = parseSnapshotFile
		}
		if shared, err := parse(value); s.arrive("The link", shared, err) {
			s.Linked = s.Open
		}
	case RunEmbed:
		s.Embed.run = true
	case Share:
		s.notify("")
		s.Sharing = &Sharing{Tab: LinkTab, Title: s.Snapshot().Title, Embed: NewEmbed("", "", true)}
		s.Outbox.Locate = true
	default:
		if s.Sharing != nil {
			s.updateDialog(action, target, value)
		}
		return false
	}
	return true
}

// arrive opens a snapshot, or says why it cannot.
func (s *State) arrive(from string, shared *snapshot.Snapshot, err error) bool {
	if err != nil {
		s.notify(from + " was not opened: " + err.Error() + ".")
		return false
	}
	s.Sharing, s.errand, s.focus = nil, protocol.Query{}, 0
	s.openSnapshot(shared)
	if s.Embed != nil {
		s.fitViewToEmbed()
	}
	return true
}

func (s *State) updateDialog(action Action, target, value string) {
	dialog := s.Sharing
	switch action {
	case CloseShare:
		s.Sharing = nil
		s.notify("")
	case ShowShare:
		dialog.Tab = Tab(target)
		s.notify("")
	case SetTitle:
		dialog.Title = value
	case SetEmbedPane:
		dialog.Embed.choose(Pane(target), value == switches.On)
	case SetEmbedTheme:
		dialog.Embed.Theme = value
	case SetEditable:
		dialog.Embed.Editable = value == switches.On
	case Download:
		s.Outbox.File = &File{s.Open.Name + target, s.Offer().export(target)}
	case Publish:
		s.Outbox.Post = string(s.Offer().JSON())
		dialog.Publishing, dialog.Refusal = true, ""
		dialog.published, dialog.shortLink = s.Outbox.Post, ""
	case Published:
		// An answer to a dialog that has been closed since is about another snapshot.
		if dialog.Publishing {
			dialog.Publishing, dialog.shortLink = false, value
		}
	case NotPublished:
		dialog.Publishing, dialog.Refusal = false, value
	}
}

// Offer is what the share dialog hands out.
type Offer struct {
	*snapshot.Snapshot
	// Link is the short link if there is one, and then ID is set. Otherwise it is the full link.
	Link, ID string
	Command  string
}

// Offer returns the open experiment as the dialog shares it.
func (s *State) Offer() Offer {
	offer := Offer{Snapshot: s.Snapshot()}
	offer.Title = strings.TrimSpace(s.Sharing.Title)
	offer.Command = s.Platform().Command(offer.Experiment, s.Open.FileName())
	if s.Sharing.shortLink != "" && s.Sharing.published == string(offer.JSON()) {
		offer.Link, offer.ID = s.Sharing.shortLink, path.Base(s.Sharing.shortLink)
	} else {
		offer.Link = offer.Snapshot.Link(s.Site.URL)
	}
	return offer
}

func (o Offer) export(extension string) string {
	switch extension {
	case ".html":
		return o.HTML(o.Link, o.Command)
	case ".svg":
		return o.Card()
	}
	return string(o.JSON())
}
