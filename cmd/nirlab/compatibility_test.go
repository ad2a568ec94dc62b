package main

import (
	"flag"
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
	"io/fs"
	"os"
	"path"
	"slices"
	"strings"
	"testing"

	"github.com/spf13/pflag"

	"nirlab/lab"
)

var promise = flag.Bool("promise", false, "add what is new to "+promisedFile)

const promisedFile = "testdata/promised.list"

func TestEveryPromiseIsKeptAndListed(t *testing.T) {
	data, err := os.ReadFile(promisedFile)
	if err != nil {
		t.Fatal(err)
	}
	promised := strings.FieldsFunc(string(data), func(r rune) bool { return r == '\n' || r == '\r' })
	offered := slices.Concat(offeredFlags(), offeredSwitches(), offeredGo(t))
	if *promise {
		promised = slices.Compact(slices.Sorted(slices.Values(append(promised, offered...))))
		if err := os.WriteFile(promisedFile, []byte(strings.Join(promised, "\n")+"\n"), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	for _, line := range promised {
		if !slices.Contains(offered, line) {
			t.Errorf("gone or changed, which breaks users' programs: %s", line)
		}
	}
	for _, line := range slices.Compact(slices.Sorted(slices.Values(offered))) {
		if !slices.Contains(promised, line) {
			t.Errorf("new; if it is to stay for good, run this test with -promise: %s", line)
		}
	}
}

func offeredFlags() (lines []string) {
	for _, cmd := range commands() {
		cmd.Flags().VisitAll(func(f *pflag.Flag) {
			lines = append(lines, fmt.Sprintf("flag %s --%s %s", cmd.Name(), f.Name, f.Value.Type()))
			if f.Shorthand != "" {
				lines = append(lines, fmt.Sprintf("flag %s -%s --%s", cmd.Name(), f.Shorthand, f.Name))
			}
		})
	}
	return lines
}

func offeredSwitches() (lines []string) {
	for _, platform := range lab.Catalogue().Platforms {
		lines = append(lines, "platform "+platform.Name)
		for _, sw := range platform.Switches() {
			if sw.Values == nil && !sw.Required {
				lines = append(lines, fmt.Sprintf("switch %s=0..%d", sw.Name, sw.Max))
			}
			for _, value := range sw.Values {
				lines = append(lines, "switch "+sw.Name+"="+value)
			}
		}
	}
	return lines
}

// offeredGo lists the exports of lab. Those of the other folders are how they talk to each other.
func offeredGo(t *testing.T) (lines []string) {
	root := os.DirFS("../..")
	err := fs.WalkDir(root, "lab", func(name string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil:
			return err
		case entry.IsDir() && slices.Contains([]string{"internal", "testdata", "node_modules", ".git"}, entry.Name()):
			return fs.SkipDir
		case path.Ext(name) != ".go" || strings.HasSuffix(name, "_test.go"):
			return nil
		}
		file, err := parser.ParseFile(token.NewFileSet(), path.Join("../..", name), nil, parser.SkipObjectResolution)
		if err == nil && file.Name.Name != "main" && ast.FileExports(file) {
			for _, line := range declared(file) {
				lines = append(lines, "go "+path.Dir(name)+" "+line)
			}
		}
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
	return lines
}

// declared describes a file that holds only exports, without the names of parameters.
func declared(file *ast.File) (lines []string) {
	for node := range ast.Preorder(file) {
		if function, ok := node.(*ast.FuncType); ok {
			function.Params, function.Results = unnamed(function.Params), unnamed(function.Results)
		}
	}
	for node := range ast.Preorder(file) {
		switch node := node.(type) {
		case *ast.FuncDecl:
			name := node.Name.Name
			if node.Recv != nil {
				name = types.ExprString(node.Recv.List[0].Type) + "." + name
			}
			if ast.IsExported(strings.TrimPrefix(name, "*")) {
				lines = append(lines, name+" "+types.ExprString(node.Type))
			}
			node.Body = nil
		case *ast.ValueSpec:
			for _, name := range node.Names {
				lines = append(lines, name.Name)
			}
		case *ast.TypeSpec:
			lines = append(lines, describeType(node)...)
		}
	}
	return lines
}

// describeType gives each field of a struct a line, so that fields can be added.
func describeType(spec *ast.TypeSpec) []string {
	record, isStruct := spec.Type.(*ast.StructType)
	if !isStruct {
		return []string{spec.Name.Name + " " + types.ExprString(spec.Type)}
	}
	lines := []string{spec.Name.Name + " struct"}
	for _, field := range record.Fields.List {
		kind := types.ExprString(field.Type)
		if field.Tag != nil {
			kind += " " + field.Tag.Value
		}
		if field.Names == nil {
			lines = append(lines, spec.Name.Name+" embeds "+kind)
		}
		for _, name := range field.Names {
			lines = append(lines, spec.Name.Name+"."+name.Name+" "+kind)
		}
	}
	return lines
}

func unnamed(fields *ast.FieldList) *ast.FieldList {
	list := &ast.FieldList{}
	for i := 0; fields != nil && i < len(fields.List); i++ {
		field := fields.List[i]
		times := max(1, len(field.Names))
		list.List = append(list.List, slices.Repeat([]*ast.Field{{Type: field.Type}}, times)...)
	}
	return list
}
