package preprocess

import (
	"strconv"

	"nirlab/compiler/internal/glsl/lang"
	"nirlab/compiler/internal/glsl/token"
)

// The directives here choose the language of a source.

func (p *preprocessor) version(name token.Token, args []token.Token) {
	if p.started && p.Dialect.Lenient { // the files of a pack may each have one
		return
	}
	if p.started {
		p.log.Errorf(name.Pos, "#version must come before everything but comments")
		return
	}
	if len(args) == 0 {
		token.Fatalf(name.Pos, "#version needs a number, such as 330")
	}
	number, _ := strconv.Atoi(args[0].Text)
	profile := spell(args[1:])
	version := lang.Version{Number: number, ES: profile == "es" || number == 100}
	switch {
	case !version.Exists() && lang.Version{Number: number, ES: true}.Exists():
		token.Fatalf(args[0].Pos, "version %d exists only in GLSL ES: write #version %[1]d es", number)
	case !version.Exists():
		token.Fatalf(args[0].Pos, "there is no #version %s", spell(args))
	case profile == "" || profile == "es" && number != 100:
	case (profile == "core" || profile == "compatibility") && (number >= 150 || p.Dialect.Lenient):
		p.compatibility = profile == "compatibility"
	default:
		p.log.Errorf(args[1].Pos, "%s has no profile '%s'", version, profile)
	}
	p.setVersion(version)
	p.started = true
}

func (p *preprocessor) setVersion(version lang.Version) {
	p.Dialect = lang.NewDialect(version, p.source.Vulkan)
	p.Dialect.Lenient = p.source.Lenient
}

// maxMissing bounds the extensions that a message may name.
const maxMissing = 32

func (p *preprocessor) extension(name token.Token, args []token.Token) {
	if len(args) != 3 || args[0].Kind != token.Ident || args[1].Kind != token.Colon {
		p.log.Errorf(name.Pos, "expected #extension NAME : BEHAVIOR")
		return
	}
	extension := args[0]
	behavior := args[2].Text
	demanded := behavior == "require" || behavior == "enable"
	switch {
	case !demanded && behavior != "warn" && behavior != "disable":
		p.log.Errorf(args[2].Pos,
			"the behavior of an extension is require, enable, warn or disable, not '%s'", behavior)
		return
	case demanded && extension.Text == "all":
		p.log.Errorf(args[2].Pos, "'all' extensions can only be set to warn or disable")
		return
	}
	on := behavior != "disable"
	offered := p.Dialect.Enable(extension.Text, on)
	if on && !offered && len(p.Missing) < maxMissing {
		p.Missing = append(p.Missing, Missing{extension, behavior == "require"})
		p.log.Warnf(extension.Pos, "%s is not available in %s, and stays off", extension.Text, p.Dialect.Version)
	}
}
