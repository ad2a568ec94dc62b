package compiler

import (
	"fmt"
	"nirlab/internal/sources"
	"os"
	"strings"
	"testing"
)

func TestZZ(t *testing.T) {
	for _, root := range strings.Fields(os.Getenv("ZZ")) {
		files, err := sources.Find(root)
		if err != nil {
			t.Fatal(err)
		}
		count := map[string]int{}
		for _, f := range files {
			text, err := f.Text()
			if err != nil {
				fmt.Println(f.Name, err)
				continue
			}
			p, d := Compile(f.Name, text)
			for _, x := range d {
				fmt.Println(x.Error())
			}
			if p == nil {
				continue
			}
			key := ""
			for _, s := range p.Shaders {
				key += s.Stage.Abbrev() + " "
				if err := s.Validate(); err != nil {
					fmt.Println(f.Name, err)
				}
			}
			count[key+fmt.Sprint(p.Shaders[0].Separate)]++
			if os.Getenv("SHOW") != "" {
				fmt.Println(f.Name, p)
			}
		}
		fmt.Println(root, count)
	}
}
