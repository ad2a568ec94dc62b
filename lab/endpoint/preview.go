package endpoint

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"html"
	"net/http"
	"net/url"
	"path"
	"strconv"
	"strings"

	"nirlab/internal/excerpt"
	"nirlab/lab/preview"
	"nirlab/lab/snapshot"
)

const (
	titleLength       = 100
	descriptionLength = 300

	embedWidth, embedHeight = 800, 480
)

// shortLink serves the page for a snapshot, or its card.
func (e *endpoint) shortLink(header http.Header, r *http.Request) (answer, error) {
	defer e.takeTurn()()
	name := r.PathValue("name")
	if extension := path.Ext(name); extension == ".svg" || extension == ".png" {
		return e.card(r.Context(), strings.TrimSuffix(name, extension), extension)
	}
	id := withoutPunctuation(name)
	if id != name && isID(id) {
		header.Set("Location", id)
		return answer{status: http.StatusMovedPermanently, contentType: htmlType}, nil
	}
	s, err := e.summary(r.Context(), id)
	if refused, isRefused := errors.AsType[refusal](err); isRefused {
		header.Set("Content-Security-Policy", "default-src 'none'; style-src 'unsafe-inline'; frame-ancestors 'none'")
		return answer{status: refused.status, contentType: htmlType, body: apology(refused.Error())}, nil
	}
	if err != nil {
		return answer{}, err
	}
	page, err := e.Page(r.Context())
	if err != nil {
		return answer{}, err
	}
	// The rest of the page's policy is in the page.
	header.Set("Content-Security-Policy", "frame-ancestors 'none'")
	// The page's files are named from the site's root, which is one level up.
	page = bytes.Replace(page, []byte("<head>"), []byte(`<head><base href="../">`), 1)
	page = bytes.Replace(page, []byte("</head>"), []byte(previewTags(s, e.base(r), id)+"</head>"), 1)
	return answer{contentType: htmlType, body: page}, nil
}

// apology is the page for a short link that cannot be opened.
func apology(cause string) []byte {
	const page = `<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta name="color-scheme" content="light dark">
<title>This link does not open · nirlab</title>
<style>body { max-width: 36rem; margin: 4rem auto; padding: 0 1rem; font: 1rem/1.5 system-ui, sans-serif; }</style>
<main>
<h1>This link does not open</h1>
<p>%s.</p>
<p>A short link works only on the site that made it. Its author can send a full link or the JSON file,
which open on any.</p>
<p><a href="../">Open nirlab</a></p>
</main>
`
	return fmt.Appendf(nil, page, html.EscapeString(strings.ToUpper(cause[:1])+cause[1:]))
}

func (e *endpoint) card(ctx context.Context, id, extension string) (answer, error) {
	s, err := e.summary(ctx, id)
	if err != nil {
		return answer{}, err
	}
	if extension == ".svg" {
		return answer{contentType: "image/svg+xml", body: []byte(s.Card()), immutable: true}, nil
	}
	picture, err := preview.PNG(s)
	return answer{contentType: "image/png", body: picture, immutable: true}, err
}

func previewTags(s *snapshot.Snapshot, base, id string) string {
	link := base + "s/" + id
	changes := s.Results.Changes()
	if changes == nil {
		changes = s.Differences()
	}
	description := excerpt.Of(strings.Join(changes, "; "), descriptionLength)
	for _, summary := range s.Results.Summaries() {
		description += " " + excerpt.Of(summary, titleLength)
	}
	var tags strings.Builder
	for _, tag := range [][2]string{
		{"type", "website"},
		{"site_name", "nirlab"},
		{"title", excerpt.Of(s.Heading(), titleLength)},
		{"description", strings.TrimSpace(description + " " + s.Notice())},
		{"url", link},
		{"image", link + ".png"},
		{"image:type", "image/png"},
		{"image:width", strconv.Itoa(preview.Width)},
		{"image:height", strconv.Itoa(preview.Height)},
		{"image:alt", "The main figures, before and after"},
	} {
		fmt.Fprintf(&tags, "<meta property=\"og:%s\" content=\"%s\">\n", tag[0], html.EscapeString(tag[1]))
	}
	tags.WriteString("<meta name=\"twitter:card\" content=\"summary_large_image\">\n")
	fmt.Fprintf(&tags, "<link rel=\"alternate\" type=\"application/json+oembed\" href=\"%s\">\n",
		html.EscapeString(base+"oembed?format=json&url="+url.QueryEscape(link)))
	return tags.String()
}

// oEmbed answers as https://oembed.com specifies, in JSON only.
func (e *endpoint) oEmbed(_ http.Header, r *http.Request) (answer, error) {
	query, base := r.URL.Query(), e.base(r)
	if format := query.Get("format"); format != "" && format != "json" {
		return answer{}, refuse(http.StatusNotImplemented, "the only format is json")
	}
	id, ours := strings.CutPrefix(query.Get("url"), base+"s/")
	if !ours {
		return answer{}, refuse(http.StatusNotFound, "the url is no short link of this site")
	}
	defer e.takeTurn()()
	s, err := e.summary(r.Context(), id)
	if err != nil {
		return answer{}, err
	}
	title := excerpt.Of(s.Heading(), titleLength)
	width, height := atMost(embedWidth, query.Get("maxwidth")), atMost(embedHeight, query.Get("maxheight"))
	const iframe = `<iframe src="%s" title="%s" width="%d" height="%d" loading="lazy" style="border:0"></iframe>`
	address := base + "embed.html?s=" + id
	return jsonAnswer(map[string]any{
		"version":       "1.0",
		"type":          "rich",
		"title":         title,
		"provider_name": "nirlab",
		"provider_url":  base,
		"width":         width,
		"height":        height,
		"html":          fmt.Sprintf(iframe, html.EscapeString(address), html.EscapeString(title), width, height),
	})
}

func atMost(size int, bound string) int {
	if n, err := strconv.Atoi(bound); err == nil && n > 0 {
		return min(size, n)
	}
	return size
}
