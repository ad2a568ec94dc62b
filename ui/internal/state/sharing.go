package state

import (
	"path"
	"strings"

	"nirlab/internal/switches"
	"nirlab/lab/experiment"
	"nirlab/lab/snapshot"
)

// The actions that open snapshots and share them.
const (
	OpenLink      Action = "open-link"   // value: the fragment of a full link
	OpenStored    Action = "open-stored" // short link, the JSON behind it
	RunEmbed      Action = "run-embed"
	Share         Action = "share"
	CloseShare    Action = "close-share"
	ShowShare     Action = "share-tab"      // tab
	SetShared     Action = "share-part"     // part, on or off
	SetTitle      Action = "title"          // value
	SetEmbedPane  Action = "embed-pane"     // pane, on or off
	SetEmbedTheme Action = "embed-theme"    // value
	SetEditable   Action = "embed-editable" // value: on or off
	Download      Action = "download"       // extension
	SaveFile      Action = "save-file"      // one of the names that the command line reads
	Publish       Action = "publish"
	Published     Action = "published"     // digest, the short link
	NotPublished  Action = "not-published" // digest, why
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
	Tab      Tab
	Contents Contents
	Embed    *Embed
	// Refusal says why the endpoint gave no short link.
	Refusal string
}

// File is something for the browser to save.
type File struct{ Name, Content string }

// Outbox holds what the page is to do once, and clear.
type Outbox struct {
	// Locate asks for the site's public address.
	Locate bool
	Post   *Post
	// Reread asks for the picked files as they are now.
	Reread bool
	// ForgetCorpus asks the browser to delete its copy.
	ForgetCorpus bool
	File         *File
	// Focus and Click are selectors of elements, once the page is drawn.
	Focus, Click string
}

// updateSharing takes an action, and reports whether that is all that it calls for.
func (s *State) updateSharing(action Action, target, value string) bool {
	switch action {
	case ReadingFolder, PickShaders, PickLogs, AddRules, PickBase, PasteCommit:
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
	case OpenLink:
		if shared, err := snapshot.ParseLink(value); s.arrive("The link", shared, err) {
			s.Linked = s.Open
		}
	case OpenStored:
		if shared, err := parseSnapshotFile(value); s.arrive("The link", shared, err) {
			s.Linked = s.Open
			s.Open.remember(Publication{target, shared.Heading(), digestOf(shared)})
		}
	case Published:
		s.published(target, value)
	case NotPublished:
		s.notPublished(target, value)
	case SaveFile:
		if file, found := find(s.Recipe().Files(), func(f experiment.File) bool { return f.Name == target }); found {
			s.Outbox.File = &File{file.Name, file.Text}
		}
	case RunEmbed:
		s.Embed.run = true
	case Share:
		s.notify("")
		s.Sharing = &Sharing{Tab: LinkTab, Contents: s.defaultContents(), Embed: NewEmbed("", "", true)}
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
	s.Sharing = nil
	s.forgetErrand()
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
		*s.title(dialog.Contents) = value
	case SetShared:
		dialog.Contents.choose(Part(target), value == switches.On)
	case SetEmbedPane:
		dialog.Embed.choose(Pane(target), value == switches.On)
	case SetEmbedTheme:
		dialog.Embed.Theme = value
	case SetEditable:
		dialog.Embed.Editable = value == switches.On
	case Download:
		s.Outbox.File = s.Offer().export(target)
	case Publish:
		s.publish()
	}
}
